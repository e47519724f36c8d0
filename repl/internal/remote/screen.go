package remote

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/repl/internal/watch"
)

// Screens is the server's end of a client's full screen.
type Screens struct {
	link *Link[Reply, Request]

	mu     sync.Mutex
	latest *Screen
}

// NewScreens sends views over link.
func NewScreens(link *Link[Reply, Request]) *Screens { return &Screens{link: link} }

// Open asks the client for its screen, and waits to be told the size.
func (all *Screens) Open(ctx context.Context) (*Screen, error) {
	s := &Screen{link: all.link, id: 1, changed: make(chan struct{}, 1)}
	all.mu.Lock()
	if old := all.latest; old != nil {
		s.id = old.id + 1
		old.take(Input{Left: true})
	}
	all.latest = s
	all.mu.Unlock()
	if err := s.link.Send(Reply{View: &View{ID: s.id}}); err != nil {
		return nil, err
	}
	select {
	case <-s.changed:
		return s, nil
	case <-ctx.Done():
		_ = s.Close() // the interrupt is the error to report
		return nil, ctx.Err()
	}
}

// Take is given each Input from the client, and does not wait.
func (all *Screens) Take(in Input) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.latest != nil && all.latest.id == in.View {
		all.latest.take(in)
	}
}

// A Screen is a watch.Screen on the client. The watch's goroutine calls its methods.
// The client's input comes on another, which sets what mu guards and signals changed.
type Screen struct {
	link    *Link[Reply, Request]
	id      int
	shown   View
	prompt  string // for the next View
	taken   int    // keys that Next has given
	changed chan struct{}

	mu            sync.Mutex
	width, height int
	keys          []string
	left          bool
}

func (s *Screen) take(in Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.Width > 0 && in.Height > 0 {
		s.width = in.Width
		s.height = in.Height
	}
	if in.Key != "" {
		s.keys = append(s.keys, in.Key)
	}
	s.left = s.left || in.Left
	signal(s.changed)
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Size implements watch.Screen.
func (s *Screen) Size() (width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(s.width, 1), max(s.height, 1)
}

// KeepPrompt has the client told what it would lose with the connection.
func (s *Screen) KeepPrompt(prompt string) { s.prompt = prompt }

// Draw implements watch.Screen.
func (s *Screen) Draw(lines []string) error {
	if slices.Equal(lines, s.shown.Lines) && s.taken == s.shown.Keys && s.prompt == s.shown.Prompt {
		return nil
	}
	s.shown = View{ID: s.id, Lines: lines, Prompt: s.prompt, Keys: s.taken}
	return s.link.Send(Reply{View: &s.shown})
}

// Next implements watch.Screen.
func (s *Screen) Next(ctx context.Context, wake <-chan struct{}) (string, error) {
	if key, err := s.nextKey(); key != "" || err != nil {
		return key, err
	}
	select {
	case <-s.changed:
	case <-wake:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	return s.nextKey()
}

func (s *Screen) nextKey() (key string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(s.keys) > 0:
		key = s.keys[0]
		s.keys = s.keys[1:]
		s.taken++
	case s.left:
		err = watch.ErrLeft
	}
	return key, err
}

// Close implements watch.Screen.
func (s *Screen) Close() error { return s.link.Send(Reply{View: &View{ID: s.id, Closed: true}}) }
