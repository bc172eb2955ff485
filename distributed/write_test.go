package distributed

import "testing"

func TestAShardTakesOnlyFormatsThatHoldManyRecords(t *testing.T) {
	for name, allowed := range map[string]bool{"jsonl": true, "ssml": true, "markdown": false, "png": false} {
		if err := (WriteOptions{Job: "emphasis", Format: name}).Validate(); (err == nil) != allowed {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
