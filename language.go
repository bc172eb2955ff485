package salient

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient/salient/internal/lang/language"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// ErrLanguage is wrapped by every [LanguageError].
var ErrLanguage = errors.New("the model knows only English")

// LanguageError says that a model which knows only English was given text that is plainly in another language.
//
// It is the only error beside which the All forms return documents. Those that it lists come back as they were given,
// and the others are marked as usual.
type LanguageError struct {
	Documents []int // the indexes of those that were refused, ascending
}

func (e *LanguageError) Error() string {
	subject := "the text is"
	if len(e.Documents) > 1 {
		subject = fmt.Sprintf("%d texts are", len(e.Documents))
	}
	return fmt.Sprintf(`%s not in English, and %v; use the model %q`, subject, ErrLanguage, Multilingual)
}

// Unwrap returns [ErrLanguage].
func (e *LanguageError) Unwrap() error { return ErrLanguage }

// markReadable returns copies of the documents. It has mark change, in place, those whose language the part knows.
func markReadable(part model.Part, docs []text.Document, mark func([]text.Document) error) ([]text.Document, error) {
	var readable []text.Document
	var places, refused []int
	for i, doc := range docs {
		if part.EnglishOnly && language.IsForeign(cmp.Or(doc.Text, doc.Title)) {
			refused = append(refused, i)
			continue
		}
		readable = append(readable, doc)
		places = append(places, i)
	}
	if err := mark(readable); err != nil {
		return nil, err
	}
	docs = slices.Clone(docs)
	for i, place := range places {
		docs[place] = readable[i]
	}
	if len(refused) > 0 {
		return docs, &LanguageError{Documents: refused}
	}
	return docs, nil
}

// knowsOnlyEnglish reports whether the part that the run made has met no other language, before the run or in it.
func (r *run) knowsOnlyEnglish(part model.Part) bool {
	if namesModel(r.opts.Encoder) && !r.Base.EnglishOnly {
		return false
	}
	if part.Body != nil && part.Body.Encoder.Multilingual() {
		return false
	}
	for _, pretrained := range part.Encoders() {
		if pretrained.Encoder != nil && pretrained.Encoder.Multilingual() {
			return false
		}
	}
	var texts []string
	for _, doc := range r.Docs() {
		texts = append(texts, doc.Text)
	}
	return language.AllEnglish(texts)
}
