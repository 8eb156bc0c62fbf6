// Package metrics scores predicted tags against gold ones.
//
// [Evaluate] gives a [Report] at two levels. At word level a word is right when
// its whole tag is right, and the scores equal scikit-learn's over every tag but
// O. At phrase level an entity is right when its type and both its ends are
// right, and the scores equal conlleval's and seqeval's. [Summarize] gives the
// mean and spread of several reports.
//
// Scores are in percent. Reports and summaries write themselves as tables with
// WriteTable, and pass through encoding/json unchanged.
package metrics
