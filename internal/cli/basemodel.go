package cli

import (
	"cmp"
	"fmt"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/internal/study/steps"
	"github.com/salient/salient/text"
)

// baseModel names the model that each fold starts from, or whose spans it types, if there is one.
func (c *crossValidateRun) baseModel() string {
	switch {
	case c.opts.Encoder != "":
		return c.opts.Encoder
	case c.opts.Recipe == "adapters":
		return salient.Best
	case c.opts.Recipe == "" || c.opts.Recipe == "finetune":
		return salient.Small
	case c.task.Job == text.Keyphrases && c.task.Keyphrases.Given == salient.GivenNothing:
		return salient.Small
	}
	return ""
}

// modelCaveats warns if the base model has changed since the study began, as a built-in one does with a new release,
// and returns the warning for the report.
func (c *crossValidateRun) modelCaveats(plan *steps.Plan) ([]string, error) {
	name := c.baseModel()
	info, _ := salient.Inspect(name) // a pretrained encoder is no model, and has no checksum
	first, err := plan.First("model", info.Checksum)
	if err != nil {
		return nil, err
	}
	first = cmp.Or(first, model.Version1Checksums[name], info.Checksum) // the first release stored no checksum
	if first == info.Checksum {
		return nil, nil
	}
	c.warn(fmt.Sprintf("the model changed: %s has other weights than when the study began. "+
		"The folds that are done are kept; to have all from the new weights, name another folder", name))
	caveat := "The model " + name + " changed during this study, so not all folds had the same weights to start from."
	return []string{caveat}, nil
}
