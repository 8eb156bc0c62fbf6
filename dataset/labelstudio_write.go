package dataset

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
)

// The names that tie a task to the labelling config.
const (
	labelStudioLabels = "label"
	labelStudioObject = "text"
)

type labelStudioTask struct {
	Data struct {
		Text  string    `json:"text"`
		Ask   string    `json:"ask"`
		Notes taskNotes `json:"persner"`
	} `json:"data"`
	Annotations []labelStudioAnnotation `json:"annotations,omitempty"`
	Predictions []labelStudioAnnotation `json:"predictions,omitempty"`
}

type labelStudioAnnotation struct {
	Model  string              `json:"model_version,omitempty"`
	Result []labelStudioRegion `json:"result"`
}

type labelStudioRegion struct {
	ID    string           `json:"id"`
	From  string           `json:"from_name"`
	To    string           `json:"to_name"`
	Type  string           `json:"type"`
	Value labelStudioValue `json:"value"`
}

type labelStudioValue struct {
	Start  int      `json:"start"`
	End    int      `json:"end"`
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
}

func newLabelStudioTask(s Sentence, predicted bool) (task labelStudioTask) {
	out := newOutgoing(s)
	task.Data.Text, task.Data.Ask, task.Data.Notes = out.text, out.ask, out.notes
	regions := []labelStudioRegion{}
	for i, at := range codePoints.fromBytes(out.text, out.offsets) {
		value := labelStudioValue{at[0], at[1], out.text[out.offsets[i].Start:out.offsets[i].End], out.types[i : i+1]}
		regions = append(regions, labelStudioRegion{fmt.Sprint("span", i+1), labelStudioLabels, labelStudioObject, "labels", value})
	}
	if predicted {
		task.Predictions = []labelStudioAnnotation{{"persner", regions}}
	} else if hasLabel(s.Tags) {
		task.Annotations = []labelStudioAnnotation{{Result: regions}}
	}
	return task
}

// LabelStudioConfig returns a right-to-left labelling config that offers the
// types, for the tasks that [Write] and [WriteTasks] make.
func LabelStudioConfig(types ...string) (string, error) {
	set, err := NewTagSet(types...)
	if err != nil {
		return "", err
	}
	if len(types) == 0 {
		return "", errors.New("a labelling config needs at least one type")
	}
	colours := []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f3c8d", "#8c6d31"}
	var labels strings.Builder
	for i, name := range set.Types() {
		labels.WriteString(`    <Label value="`)
		if err := xml.EscapeText(&labels, []byte(name)); err != nil {
			return "", err
		}
		fmt.Fprintf(&labels, "\" background=%q/>\n", colours[i%len(colours)])
	}
	return fmt.Sprintf(labelStudioConfig, labelStudioLabels, labelStudioObject, labels.String()), nil
}

const labelStudioConfig = `<View>
  <Labels name="%[1]s" toName="%[2]s">
%[3]s  </Labels>
  <View style="direction: rtl; text-align: right; font-size: 1.3em; line-height: 2">
    <Text name="%[2]s" value="$text"/>
    <Header value="$ask" size="5"/>
  </View>
</View>
`
