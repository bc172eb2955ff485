package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/table/jsonl"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// stressGroup is the entity group of a stressed word.
const stressGroup = "Emphasis"

// entity is an element of an answer in Hugging Face's token-classification protocol.
type entity struct {
	Group string  `json:"entity_group"`
	Score float64 `json:"score"`
	Word  string  `json:"word"`
	Start int     `json:"start"`
	End   int     `json:"end"`
}

// classification is a request in that protocol.
type classification struct {
	*request
	single  bool // the input is one string, so the answer is one list
	ignored []string
}

// classifyTokens lets programs written for Hugging Face's inference endpoints use a model unchanged. Its clients
// pass on only the parameters that they know, so the job and our own options may be in the query.
func (s *Server) classifyTokens(w http.ResponseWriter, r *http.Request) error {
	if _, _, err := contentType(r, jsonType); err != nil {
		return err
	}
	query, err := parseQuery(r)
	if err != nil {
		return err
	}
	job := cmp.Or(text.Job(query.Get("job")), text.Keyphrases)
	if job != text.Emphasis && job != text.Keyphrases {
		return badRequestf("job is %.40q; give %s or %s", job, text.Keyphrases, text.Emphasis)
	}
	query.Del("job")

	c := &classification{request: s.newRequest(r, jobs.Of(job))}
	defer c.account.close()
	c.only("model", "threshold", "top", "rate", "types", "always", "never", "flat", "style", "labels")
	c.task.Keyphrases.Flat = job == text.Keyphrases // its clients expect entities that do not overlap
	if err := c.setQuery(query); err != nil {
		return err
	}
	body, err := s.readBody(w, r, c.request)
	if err != nil {
		return err
	}
	if err := c.inTurn(func() error { return c.parse(body) }); err != nil {
		return err
	}
	if err := s.readRecords(c.request); err != nil {
		return err
	}
	if err := s.mark(r.Context(), c.request); err != nil {
		return err
	}
	answer, err := c.answer()
	if err != nil {
		return err
	}
	if err := c.account.charge(int64(len(answer))); err != nil {
		return err
	}
	s.send(w, http.StatusOK, jsonType, answer)
	return nil
}

// answer returns the entities of each input as JSON.
func (c *classification) answer() ([]byte, error) {
	lists := [][]entity{}
	for i, rec := range c.records {
		if rec.Err != nil { // the protocol has no place for one input's error
			return nil, blameInput(fmt.Errorf("input %d: %w", i+1, rec.Err))
		}
		lists = append(lists, c.entities(rec))
	}
	var answer any = lists
	if c.single {
		answer = lists[0]
	}
	return append(format.Marshal(answer), '\n'), nil
}

func (c *classification) parse(body []byte) error {
	fields, err := members("the request", body)
	for _, f := range fields {
		switch {
		case f.Name == "inputs" && f.Value[0] == '"':
			c.texts, c.single = slices.Concat([]byte("["), f.Value, []byte("]")), true
		case f.Name == "inputs" && f.Value[0] == '[':
			c.texts, c.single = f.Value, false
		case f.Name == "parameters":
			err = cmp.Or(err, c.parseParameters(f.Value))
		}
	}
	if err != nil {
		return err
	}
	if c.texts == nil {
		return badRequestf(`the request has no inputs; give {"inputs": "..."} or {"inputs": ["...", "..."]}`)
	}
	return c.finish()
}

func (c *classification) parseParameters(object json.RawMessage) error {
	fields, err := members("parameters", object)
	for _, f := range fields {
		switch f.Name {
		case "stride": // every text is read whole
		case "aggregation_strategy":
			if !slices.Contains([]string{"simple", "first", "average", "max"}, f.Text()) {
				return badRequestf("aggregation_strategy is %.40s, but entities are always whole words and phrases; "+
					`give "simple", or leave it out`, f.Value)
			}
		case "ignore_labels":
			if json.Unmarshal(f.Value, &c.ignored) != nil {
				return badRequestf("ignore_labels is %.40s; give a list of strings", f.Value)
			}
		default:
			err = cmp.Or(err, c.setJSON(f.Name, f.Value))
		}
	}
	return err
}

func (c *classification) entities(rec format.Record) []entity {
	result := jsonl.NewResult(rec, c.job.Marks, text.CodePoints)
	entities := []entity{}
	for _, p := range result.Phrases {
		entities = append(entities, entity{p.Type, p.Score, p.Text, p.Start, p.End})
	}
	for _, w := range result.Words {
		if w.Emphasized {
			entities = append(entities, entity{stressGroup, w.Score, w.Text, w.Start, w.End})
		}
	}
	return slices.DeleteFunc(entities, func(e entity) bool { return slices.Contains(c.ignored, e.Group) })
}
