// Package xmltree reads the XML of scholarly formats. It streams through a file and builds a tree for one record
// at a time, so a file of any size takes the memory of its largest record.
//
// Names are compared without their namespaces. No DTD or external entity is ever fetched.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/paper"
)

// Schema tells the records of one format from the XML around them.
type Schema struct {
	Name     string   // for messages
	Records  []string // the elements that are records; none means every child of the root
	Wrappers []string // root elements that show the format even when they hold no record
}

// Sniff reports whether head is XML whose root is one of the schema's elements.
func (s Schema) Sniff(head []byte) bool {
	head = format.DecodeHead(head, "")
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		return false
	}
	dec, _, err := newDecoder(format.Input{Reader: bytes.NewReader(head)}, format.ReadOptions{Warn: func(string) {}})
	for err == nil {
		var token xml.Token
		token, err = dec.RawToken()
		if start, ok := token.(xml.StartElement); ok {
			return slices.Contains(s.Records, start.Name.Local) || slices.Contains(s.Wrappers, start.Name.Local)
		}
	}
	return false
}

// Read yields a record for the paper that convert finds in each tree. The input is the file's own bytes, which
// may declare their encoding.
func (s Schema) Read(
	in format.Input, opts format.ReadOptions, convert func(*Node) paper.Paper,
) iter.Seq2[format.Record, error] {
	return Records(in, opts, s.Trees(in, opts), convert)
}

// Records is Read for a format that chooses among its trees.
func Records(
	in format.Input, opts format.ReadOptions, trees iter.Seq2[*Node, error], convert func(*Node) paper.Paper,
) iter.Seq2[format.Record, error] {
	return paper.Records(in, opts, func(yield func(paper.Paper, error) bool) {
		for n, err := range trees {
			var p paper.Paper
			if err == nil {
				p = convert(n)
				p.Line = n.Line
			}
			if !yield(p, err) {
				return
			}
		}
	})
}

// Trees yields the tree of each record.
func (s Schema) Trees(in format.Input, opts format.ReadOptions) iter.Seq2[*Node, error] {
	return func(yield func(*Node, error) bool) {
		dec, src, err := newDecoder(in, opts)
		if err != nil {
			yield(nil, err)
			return
		}
		p := parser{Schema: s, dec: dec, src: src}
		for {
			record, err := p.next()
			if errors.Is(err, io.EOF) {
				if p.root != "" && p.records == 0 && !slices.Contains(s.Wrappers, p.root) {
					expected := slices.Concat(s.Records, s.Wrappers)[0]
					yield(nil, fmt.Errorf("this is not %s: <%s> holds no <%s>; name its format with --from",
						s.Name, p.root, expected))
				}
				return
			}
			if err != nil {
				line, _ := dec.InputPos()
				yield(nil, format.At(in.Name, line, explain(err)))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

func explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		if strings.Contains(syntax.Msg, "unexpected EOF") {
			return errors.New("the XML ends before its elements are closed; " +
				"the file is cut off, so download or export it again")
		}
		return fmt.Errorf("the XML is not well formed: %s; mend this line or export the file again", syntax.Msg)
	}
	return err
}

type parser struct {
	Schema
	dec     *xml.Decoder
	src     *source
	root    string
	depth   int
	records int
}

// isRecord reports whether the element that has just opened is one.
func (p *parser) isRecord(name string) bool {
	if p.Records == nil {
		return p.depth == 2 && slices.Contains(p.Wrappers, p.root)
	}
	return slices.Contains(p.Records, name)
}

// next returns the next record, or io.EOF.
func (p *parser) next() (*Node, error) {
	var open []*Node // the record, and the elements that are open inside it
	nodes := 0
	for nodes <= format.MaxNodes {
		p.src.token = 0
		if len(open) == 0 {
			p.src.used = 0
		}
		line, _ := p.dec.InputPos()
		token, err := p.dec.Token()
		if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.Directive:
			p.src.declare(t)
		case xml.CharData:
			if len(open) > 0 {
				open[len(open)-1].add(&Node{Chars: string(t)})
				nodes++
			} else if p.root == "" && len(bytes.TrimSpace(t)) > 0 {
				return nil, fmt.Errorf("this is not %s, as it does not start with a tag; name its format with --from",
					p.Name)
			}
		case xml.StartElement:
			p.depth++
			if p.depth > format.MaxDepth {
				return nil, format.ErrTooDeep
			}
			if p.root == "" {
				p.root = t.Name.Local
			}
			if len(open) > 0 || p.isRecord(t.Name.Local) {
				n := &Node{Name: t.Name.Local, Line: line, attrs: t.Attr}
				if len(open) > 0 {
					open[len(open)-1].add(n)
				}
				open = append(open, n)
				nodes += 1 + len(t.Attr)
			}
		case xml.EndElement:
			p.depth--
			if len(open) == 1 {
				p.records++
				return open[0], nil
			}
			open = open[:max(0, len(open)-1)]
		}
	}
	return nil, fmt.Errorf("the record has more than the limit of %d XML nodes; split it into smaller parts",
		format.MaxNodes)
}
