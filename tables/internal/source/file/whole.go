package file

// A Loader loads large files whole after all. That is quicker than decoding every
// segment and then joining them, but holds the files' bytes while it lasts.
type Loader struct {
	// Bytes is the size of the files.
	Bytes int64
	// Load gives Fields, Rows and Rejects. It gives notices unless those have been given.
	Load func(env Env) (Result, error)
}

func (r *reading) loader(noticesGiven bool) *Loader {
	l := &Loader{Load: func(env Env) (Result, error) {
		if noticesGiven {
			env.Notice = func(string) {}
		}
		return r.again(env).loadWhole()
	}}
	for _, p := range r.parts {
		l.Bytes += p.length()
	}
	return l
}

// again gives a copy of r, for another pass over the same files.
func (r *reading) again(env Env) *reading {
	pass := *r
	pass.env = env
	pass.keepsFiles = true
	pass.job.Run = env.Compute
	pass.parts = nil
	for _, p := range r.parts {
		pass.parts = append(pass.parts, new(*p))
	}
	return &pass
}
