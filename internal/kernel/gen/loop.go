package main

// A loop walks the n values of some arguments, unrolled and then a vector at a time.
type loop struct {
	target
	streams []stream
	at      int // which vector of the unrolled ones is being emitted
}

const unroll = 4

func newLoop(t target) *loop { return &loop{target: t} }

type stream struct {
	l       *loop
	storage storage
	pointer gp
}

func (l *loop) stream(name string, s storage) stream {
	l.streams = append(l.streams, stream{l, s, l.argument(name)})
	return l.streams[len(l.streams)-1]
}

func (s stream) offset(vectors int) int { return vectors * s.l.lanes * int(s.storage) }
func (s stream) get() vec               { return s.l.load(s.storage, s.pointer, s.offset(s.l.at)) }
func (s stream) set(v vec)              { s.l.store(s.storage, s.pointer, s.offset(s.l.at), v) }

func (l *loop) each(body func()) {
	n := l.argument("n")
	for _, vectors := range []int{unroll, 1} {
		l.repeat(n, vectors*l.lanes, func() {
			for l.at = 0; l.at < vectors; l.at++ {
				body()
			}
			for _, s := range l.streams {
				l.advance(s.pointer, s.offset(vectors))
			}
		})
	}
}

// A total folds values in several registers, so that no step waits for the last.
type total struct {
	l     *loop
	op    op
	parts [unroll]vec
}

func (l *loop) total(o op, start float64) total {
	t := total{l: l, op: o}
	for i := range t.parts {
		t.parts[i] = l.unary(clone, l.float(start))
	}
	return t
}

func (t total) part() vec     { return t.parts[t.l.at] }
func (t total) include(v vec) { t.l.accumulate(t.op, t.part(), v) }

func (t total) finish(name string) {
	for _, part := range t.parts[1:] {
		t.l.accumulate(t.op, t.parts[0], part)
	}
	t.l.result(name, t.op, t.parts[0])
}
