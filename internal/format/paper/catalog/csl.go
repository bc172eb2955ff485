package catalog

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// cslArray is what reference managers import, whatever the items were read from.
var cslArray = paper.Bibliography{
	Name: "csl", Compose: composeCSL,
	First: "[\n", Between: ",\n", Last: "\n]\n", Empty: "[]\n",
}

// withWriter makes CSL JSON a format that comes back with keywords.
func withWriter(f format.Format) format.Format {
	f.Writes, f.NewWriter = format.Keywords, cslArray.NewWriter
	return f
}

func cslOriginal(record json.RawMessage) *paper.Original {
	item := string(record)
	indent := "  "
	if i := strings.LastIndexByte(item, '\n'); i >= 0 {
		lastLine := item[i+1:]
		indent = lastLine[:len(lastLine)-len(strings.TrimLeft(lastLine, " \t"))]
	}
	with := func(keywords []string) string {
		if len(keywords) == 0 {
			return indent + item
		}
		return indent + withKeywords(item, keywords)
	}
	return &paper.Original{Format: cslArray.Name, With: with}
}

// withKeywords changes nothing of an item but its field "keyword", which it adds if need be.
func withKeywords(item string, keywords []string) string {
	const name, space = "keyword", " \t\r\n"
	list := string(format.Marshal(paper.Continuation("", keywords)))
	own := gjson.Get(item, name)
	start, end := own.Index, own.Index+len(own.Raw)
	switch {
	case !own.Exists():
		inside := item[len("{"):]
		indent := inside[:len(inside)-len(strings.TrimLeft(inside, space))]
		end = len(strings.TrimRight(item[:len(item)-len("}")], space))
		return item[:end] + "," + indent + `"` + name + `": ` + list + item[end:]
	case own.Type == gjson.String:
		added := string(format.Marshal(paper.Continuation(own.Str, keywords)))
		return item[:end-len(`"`)] + added[len(`"`):] + item[end:]
	case own.IsArray(): // not CSL, but some programs write it
		all := elements([]byte(own.Raw))
		for _, k := range keywords {
			all = append(all, format.Marshal(k))
		}
		list = string(format.Marshal(all))
	}
	return item[:start] + list + item[end:]
}

func composeCSL(p paper.Paper) string {
	var item format.Meta
	item.Add("id", p.ID)
	if p.Journal != "" {
		item.Add("type", "article-journal")
	} else {
		item.Add("type", "article")
	}
	item.AddText("title", p.Title)
	var authors []map[string]string
	for _, name := range p.Authors {
		if family, given, ok := strings.Cut(name, ", "); ok {
			authors = append(authors, map[string]string{"family": family, "given": given})
		} else if name != "" {
			authors = append(authors, map[string]string{"literal": name})
		}
	}
	if authors != nil {
		item.Add("author", authors)
	}
	item.AddText("container-title", p.Journal)
	if year := format.FindYear(p.Date); year != 0 {
		item.Add("issued", map[string][][]int{"date-parts": {{year}}})
	}
	item.AddText("DOI", p.DOI)
	item.AddText("URL", p.URL())
	item.AddText("abstract", strings.Join(p.Abstract, "\n\n"))
	item.AddText("keyword", paper.Continuation("", p.Keywords))
	return "  " + string(item.JSON())
}
