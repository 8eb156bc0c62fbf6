package cpu

import (
	"runtime"
	"sync/atomic"
)

// working counts the passes and their helpers, across all networks.
var working atomic.Int32

// A team spreads one pass's operations over the cores that no other pass uses.
// An operation can take less time than waking a thread does, so helpers spin
// between operations. They leave when the pass ends or another needs the core.
type team struct {
	cores   int32
	helpers atomic.Int32
	current atomic.Pointer[job]
	over    atomic.Bool
}

type job struct {
	work       func(part int)
	parts      int32
	next, done atomic.Int32
}

func newTeam() *team {
	working.Add(1)
	return &team{cores: int32(runtime.GOMAXPROCS(0))}
}

func (t *team) disband() {
	t.over.Store(true)
	working.Add(-1)
}

// each calls work for 0 to parts-1 and waits for all.
func (t *team) each(parts int, work func(part int)) {
	for int(t.helpers.Load()) < parts-1 {
		n := working.Load()
		if n >= t.cores {
			break
		}
		if working.CompareAndSwap(n, n+1) {
			t.helpers.Add(1)
			go t.help()
		}
	}
	if t.helpers.Load() == 0 || parts == 1 {
		for part := range parts {
			work(part)
		}
		return
	}
	j := &job{work: work, parts: int32(parts)}
	t.current.Store(j)
	j.take()
	for spins := 1; j.done.Load() < j.parts; spins++ {
		pause(spins)
	}
}

// eachRow is each over n rows, handed out in stretches long enough to be worth it.
func (t *team) eachRow(n int, work func(row int)) {
	const stretch = 8
	t.each((n+stretch-1)/stretch, func(part int) {
		for row := part * stretch; row < min(n, (part+1)*stretch); row++ {
			work(row)
		}
	})
}

func (t *team) help() {
	defer working.Add(-1)
	defer t.helpers.Add(-1)
	var last *job
	for spins := 1; !t.over.Load() && working.Load() <= t.cores; spins++ {
		if j := t.current.Load(); j != last {
			last = j
			j.take()
		}
		pause(spins)
	}
}

func (j *job) take() {
	for part := j.next.Add(1) - 1; part < j.parts; part = j.next.Add(1) - 1 {
		j.work(int(part))
		j.done.Add(1)
	}
}

func pause(spins int) {
	if spins%4096 == 0 {
		runtime.Gosched()
	}
}

// eachInOrder is each with one unbroken share for each member, since a panel
// of weights prefetches the one after it.
func (t *team) eachInOrder(n int, work func(i int)) {
	shares := min(n, int(max(1, 1+t.helpers.Load()+t.cores-working.Load())))
	t.each(shares, func(share int) {
		for i := n * share / shares; i < n*(share+1)/shares; i++ {
			work(i)
		}
	})
}
