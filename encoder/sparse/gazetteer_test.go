package sparse

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGazetteersReadAsPeopleSaveThem(t *testing.T) {
	places, err := ReadGazetteer(strings.NewReader("\ufeffخليج فارس\r\n\r\n كرمان \r\nبندر عباس"))
	require.NoError(t, err)
	assert.Equal(t, []string{"خليج فارس", "كرمان", "بندر عباس"}, places)

	_, err = ReadGazetteer(strings.NewReader("a\n\xe3"))
	require.ErrorContains(t, err, "line 2")

	_, err = ReadGazetteer(strings.NewReader("\n \n"))
	assert.ErrorContains(t, err, "no names")
}
