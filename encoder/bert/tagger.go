package bert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"persner/dataset"
	"persner/encoder"
)

// LoadTagger loads a Hugging Face token-classification checkpoint from a folder
// or by name, as persner.Load does. The scores are the checkpoint's logits, in
// the order of the tag set. progress may be nil.
func LoadTagger(ctx context.Context, nameOrPath string, backend encoder.Backend, progress func(encoder.Progress)) (encoder.Encoder, *dataset.TagSet, error) {
	if progress == nil {
		progress = func(encoder.Progress) {}
	}
	s, err := openSource(ctx, nameOrPath, progress)
	if err != nil {
		return nil, nil, err
	}
	fail := func(err error) (encoder.Encoder, *dataset.TagSet, error) {
		return nil, nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	tags, sources, err := s.tagSet()
	if err != nil {
		return fail(err)
	}
	m, err := s.model(ctx)
	if err != nil {
		return fail(err)
	}
	m.Tags = sources
	tagger, err := m.on(backend)
	if err != nil {
		return fail(err)
	}
	return tagger, tags, nil
}

// tagSet returns the IOB2 tags of the head's labels, and which outputs stand for each.
func (c *foreignConfig) tagSet() (*dataset.TagSet, [][]int, error) {
	tagsTokens := func(architecture string) bool { return strings.HasSuffix(architecture, "ForTokenClassification") }
	if len(c.Labels) == 0 || len(c.Architectures) > 0 && !slices.ContainsFunc(c.Architectures, tagsTokens) {
		return nil, nil, fmt.Errorf("%w: it is %q, not a token classifier; fine-tune it to get one", errors.ErrUnsupported, c.Architectures)
	}
	var types []string
	labels := make([]string, len(c.Labels))
	for output := range labels {
		label := c.Labels[output]
		prefix, entityType, isEntity := dataset.SplitTag(label)
		switch {
		case strings.EqualFold(label, dataset.Outside):
			labels[output] = dataset.Outside
			continue
		case label == "" || strings.HasPrefix(label, "LABEL_"):
			return nil, nil, fmt.Errorf("output %d has no name: give the tags in id2label of config.json", output)
		case !isEntity: // a scheme with no prefixes
			prefix, entityType = 'I', label
		}
		types, labels[output] = append(types, entityType), "I-"+entityType
		if strings.IndexByte("BSU", prefix) >= 0 {
			labels[output] = "B-" + entityType
		}
	}
	tags, err := dataset.NewTagSet(types...)
	if err != nil {
		return nil, nil, err
	}
	sources := make([][]int, tags.Len())
	for output, label := range labels {
		tag, _ := tags.Index(label)
		sources[tag] = append(sources[tag], output)
	}
	return tags, sources, nil
}
