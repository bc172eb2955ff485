package brat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/text"
)

// entity is a T line.
type entity struct {
	line      int
	id, kind  string
	fragments []text.Span // in the file's own unit
	quoted    string      // the text that the line gives, which may be missing
	span      text.Span   // in bytes, once located
}

// link is an R or a * line.
type link struct {
	line           int
	kind, from, to string
}

// annotations is a .ann file.
type annotations struct {
	file     string
	entities []entity
	links    []link
	opts     format.ReadOptions
}

// parse sets the phrases and relations of doc from the content of a .ann file.
func parse(doc *text.Document, file, ann string, opts format.ReadOptions) error {
	a := annotations{file: file, opts: opts}
	n := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(ann)) {
		n++
		if err := a.refuse(n, a.parseLine(n, strings.TrimSpace(line))); err != nil {
			return err
		}
	}
	if err := a.locate(doc.Text); err != nil {
		return err
	}
	return a.fill(doc)
}

// refuse returns the fault of a line, if it has one, unless the line may just be dropped.
func (a *annotations) refuse(line int, err error) error {
	if err = format.At(a.file, line, err); err != nil && a.opts.Lenient {
		a.opts.Warn(err.Error() + " (the line is dropped)")
		return nil
	}
	return err
}

func (a *annotations) parseLine(n int, line string) error {
	if line == "" {
		return nil
	}
	id, rest, _ := strings.Cut(line, "\t")
	label, quoted, _ := strings.Cut(rest, "\t")
	fields := strings.Fields(label)
	switch {
	case len(fields) == 0 || !strings.ContainsRune("TR*EAMN#", rune(id[0])):
		return errors.New("this is no line of brat; one starts with an id such as T1, R1 or *, and a tab")
	case id[0] == 'T':
		fragments, ok := parseFragments(strings.Join(fields[1:], " "))
		if !ok {
			return fmt.Errorf("%s is %q; write a type, a start and a greater end, as in \"Process 35 49\"", id, label)
		}
		a.entities = append(a.entities, entity{line: n, id: id, kind: fields[0], fragments: fragments, quoted: quoted})
	case id[0] == 'R' || id[0] == '*':
		if len(fields) < 3 {
			return fmt.Errorf("%s is %q; write a type and two phrases, as in \"Hyponym-of Arg1:T1 Arg2:T2\"", id, label)
		}
		return a.addLinks(n, fields[0], fields[1:])
	}
	return nil
}

// maxMembers bounds a * line, whose pairs grow with the square of it.
const maxMembers = 100

// addLinks links every pair of a line's members.
func (a *annotations) addLinks(line int, kind string, members []string) error {
	if len(members) > 2 && a.opts.Scored {
		warning := fmt.Errorf("only the first two of %d members are scored, as in the official scorer", len(members))
		a.opts.Warn(format.At(a.file, line, warning).Error())
		members = members[:2]
	}
	if err := format.CheckCount("the line", len(members), maxMembers, "members"); err != nil {
		return err
	}
	if err := format.CheckCount("the file", len(a.links), format.MaxNodes, "relations"); err != nil {
		return err
	}
	if strings.HasPrefix(members[0], "Arg2:") {
		members[0], members[1] = members[1], members[0]
	}
	for i, from := range members {
		for _, to := range members[i+1:] {
			a.links = append(a.links, link{line, kind, withoutRole(from), withoutRole(to)})
		}
	}
	return nil
}

func withoutRole(argument string) string { return argument[strings.IndexByte(argument, ':')+1:] }

// parseFragments reads "0 4;15 20".
func parseFragments(s string) (fragments []text.Span, ok bool) {
	for fragment := range strings.SplitSeq(s, ";") {
		first, second, _ := strings.Cut(strings.TrimSpace(fragment), " ")
		start, startErr := strconv.Atoi(first)
		end, endErr := strconv.Atoi(second)
		if startErr != nil || endErr != nil || start < 0 || end <= start {
			return nil, false
		}
		fragments = append(fragments, text.Span{Start: start, End: end})
	}
	return fragments, true
}

// fill orders the located entities, resolves the links, and puts both in doc.
func (a *annotations) fill(doc *text.Document) error {
	// The sort is stable because a span that is given twice is scored with its first type.
	slices.SortStableFunc(a.entities, func(p, q entity) int {
		return cmp.Or(cmp.Compare(p.span.Start, q.span.Start), cmp.Compare(p.span.End, q.span.End))
	})
	var phrases []text.Phrase
	index := make(map[string]int, len(a.entities))
	for i, e := range a.entities {
		if other, taken := index[e.id]; taken {
			lines := []int{a.entities[other].line, e.line}
			err := fmt.Errorf("%s is also the id on line %d; give each phrase its own", e.id, slices.Min(lines))
			return format.At(a.file, slices.Max(lines), err)
		}
		index[e.id] = i
		phrases = append(phrases, text.Phrase{Span: e.span, Text: e.span.In(doc.Text), Type: e.kind, Score: 1})
	}
	var relations []text.Relation
	for _, l := range a.links {
		if strings.HasPrefix(l.from, "E") || strings.HasPrefix(l.to, "E") {
			continue // it links events
		}
		from, hasFrom := index[l.from]
		to, hasTo := index[l.to]
		if hasFrom && hasTo {
			relations = append(relations, text.Relation{Type: l.kind, From: from, To: to, Score: 1})
			continue
		}
		missing := fmt.Errorf("the relation links %q and %q, which are not both ids of phrases", l.from, l.to)
		if err := a.refuse(l.line, missing); err != nil {
			return err
		}
	}
	slices.SortStableFunc(relations, func(p, q text.Relation) int {
		return cmp.Or(cmp.Compare(p.From, q.From), cmp.Compare(p.To, q.To))
	})
	doc.Phrases, doc.Relations = phrases, relations
	return nil
}
