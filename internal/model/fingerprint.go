package model

import (
	"crypto/sha256"
	"fmt"

	"github.com/salient/salient/text"
)

// Fingerprint identifies documents and their labels. Checkpoints and saved runs hold it, so its value may never change
// for documents that an earlier release could read: it names each field, and a new one counts only beside new labels.
func Fingerprint(docs ...text.Document) string {
	h := sha256.New()
	for _, doc := range docs {
		fmt.Fprintf(h, "%d %d %d %d %d\n",
			len(doc.ID), len(doc.Text), len(doc.Words), len(doc.Phrases), len(doc.Relations))
		fmt.Fprintf(h, "%s%s", doc.ID, doc.Text)
		for _, w := range doc.Words {
			fmt.Fprintln(h, w.Start, w.End, w.Score)
		}
		for _, p := range doc.Phrases {
			fmt.Fprintf(h, "%d %d %v %q\n", p.Start, p.End, p.Score, p.Type)
		}
		for _, r := range doc.Relations {
			fmt.Fprintf(h, "%d %d %v %q\n", r.From, r.To, r.Score, r.Type)
		}
		for _, k := range doc.Keywords {
			fmt.Fprintf(h, "%q %q\n", doc.Title, k.Text)
		}
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}
