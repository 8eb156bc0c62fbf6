package encoder

// Progress is a report from long work: a count, or else a message.
type Progress struct {
	Stage       string // such as "training" or "downloading model.safetensors"
	Done, Total int64  // steps, sentences or bytes; Total is 0 when unknown
	Loss        float64
	Message     string // for a person: an epoch's score, or something amiss in the data
}

// Within returns a callback that puts a name before each report's stage or
// message and passes it on. It is never nil, though progress may be.
func Within(name string, progress func(Progress)) func(Progress) {
	return func(p Progress) {
		if progress == nil {
			return
		}
		if p.Message != "" {
			p.Message = name + ": " + p.Message
		} else {
			p.Stage = name + ": " + p.Stage
		}
		progress(p)
	}
}
