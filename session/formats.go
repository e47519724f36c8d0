package session

import (
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/arrow"
	"github.com/weir/weir/tables/kafka"
	"github.com/weir/weir/tables/nats"
	"github.com/weir/weir/tables/parquet"
	"github.com/weir/weir/tables/xlsx"
)

// formats gives the file formats that a script has besides the text ones.
func formats() []tables.FileFormat {
	return []tables.FileFormat{parquet.Format(), arrow.Format(), arrow.StreamFormat(), xlsx.Format()}
}

// brokers gives the clients that a script has for Follow and AppendTo.
func brokers() []tables.Broker { return []tables.Broker{kafka.Broker(), nats.Broker()} }
