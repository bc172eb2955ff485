package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/format/registry"
	"github.com/salient/salient/internal/server/pipe"
	"github.com/salient/salient/text"
)

// A part of a reading ends at either of these.
const partRecords, partBytes = 256, 256 << 10

// input is files and folders, or else the content of one file, with the settings for reading it.
type input struct {
	settings
	Paths   []string
	Name    string
	Content []byte
}

// open returns the input's records. Without a job, it takes any format, and a file of plain text is one record.
func (in input) open(ctx context.Context, warn func(string)) (*request, iter.Seq2[format.Record, error], error) {
	anyJob := in.Job == ""
	if anyJob {
		in.Job = string(text.Keyphrases)
	}
	req, err := in.request(ctx, warn)
	if err != nil {
		return nil, nil, err
	}
	if anyJob && (req.marked || req.read.Labels) {
		return nil, nil, pipe.BadOption(errors.New("to read marks, name the job that they are of"))
	}
	if anyJob {
		req.read.Marks = format.Text
	}
	var from *format.Format
	if req.from != "" {
		if from, err = registry.Reader(req.from, req.read.Marks); err != nil {
			return nil, nil, pipe.BadOption(fmt.Errorf("from: %w", err))
		}
	}
	to, err := req.destination()
	if err != nil {
		return nil, nil, err
	}
	sources, err := in.sources(from, req.read)
	if err != nil {
		return nil, nil, pipe.BadInput(err)
	}
	return req, to.Prepared(registry.Records(sources, from, req.read)), nil
}

func (in input) sources(from *format.Format, opts format.ReadOptions) (all []registry.Source, err error) {
	if in.Name != "" {
		return upload{name: in.Name, data: in.Content}.sources(), nil
	}
	for _, path := range in.Paths {
		found, err := registry.List(in.Dir.path(path), from, opts)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// reading is a part of an input.
type reading struct {
	Job       text.Job   `json:"job,omitzero"` // if the documents come with its marks
	Documents []document `json:"documents"`
	Share     float64    `json:"share"` // of the input, that is done with these; 0 if unknown
}

// readInput answers with the documents of an input, in parts. An input of which nothing can be read is an error, and
// a bad record among others keeps its place.
func readInput(ctx context.Context, call *pipe.Call) (any, error) {
	var in input
	if err := call.Params(&in); err != nil {
		return nil, err
	}
	req, records, err := in.open(ctx, call.Warn)
	if err != nil {
		return nil, err
	}
	given, err := req.givenMarks()
	if err != nil {
		return nil, err
	}
	part := reading{Documents: []document{}}
	if req.marked {
		part.Job = req.job.Name
	}
	var count, size int
	var fault error
	for rec, err := range records {
		count++
		fault = err
		alone := []format.Record{rec}
		if req.marked { // only now can it be told what the file's markup stresses
			if err := given.Mark(ctx, alone); err != nil {
				return nil, err
			}
		} else {
			alone[0].Words = nil // they have no scores, and the origin keeps them
		}
		doc := newDocument(alone[0], req.read.Marks)
		doc.Origin = newOrigin(rec, count)
		part.Documents = append(part.Documents, doc)
		part.Share = rec.Progress
		size += len(rec.Text) + len(rec.Meta)
		if len(part.Documents) < partRecords && size < partBytes {
			continue
		}
		if err := call.Part(ctx, part); err != nil {
			return nil, err
		}
		part.Documents, size = []document{}, 0
	}
	if count == 1 && fault != nil {
		return nil, pipe.BadInput(fault)
	}
	return part, cmp.Or(ctx.Err(), given.End())
}

// render answers with the call's documents in a format, as "text" or as "bytes".
func render(ctx context.Context, call *pipe.Call) (any, error) {
	var params struct {
		settings
		Inputs []input
	}
	if err := call.Params(&params); err != nil {
		return nil, err
	}
	req, err := params.request(ctx, call.Warn)
	if err != nil {
		return nil, err
	}
	if req.to == "" {
		return nil, pipe.BadOption(errors.New("name the format to write, such as markdown"))
	}
	to, err := req.outputFormat()
	if err != nil {
		return nil, pipe.BadOption(err)
	}
	if len(call.Records) != 1 && holdsOneRecord(to) {
		return nil, pipe.BadOption(fmt.Errorf(
			"%s holds one document, and there are %d; render each on its own", to.Name, len(call.Records)))
	}
	req.read.Labels = true
	items, err := req.decodeItems(call.Records)
	if err != nil {
		return nil, err
	}
	if err := req.checkDocuments(); err != nil {
		return nil, pipe.BadInput(err)
	}
	charset := ""
	for i, in := range params.Inputs {
		if charset, err = in.reattach(ctx, req.records, numbersOf(items, i)); err != nil {
			return nil, err
		}
	}

	var out bytes.Buffer
	if err := req.writeAll(ctx, &out, to); err != nil {
		return nil, pipe.BadInput(err)
	}
	data := out.Bytes()
	if to.Binary {
		return map[string][]byte{"bytes": data}, nil
	}
	if req.comesBack(to) { // and so is in its own encoding
		data, _, err = to.Decode(data, charset)
	}
	return map[string]string{"text": string(data)}, err
}

// checkDocuments refuses marks that do not fit their text. A record that was bad already keeps its place among others.
func (req *request) checkDocuments() error {
	if err := req.adoptMarks(); err != nil {
		return err
	}
	for _, rec := range req.records {
		if rec.Err != nil && (len(req.records) == 1 || !errors.Is(rec.Err, format.ErrNoResult)) {
			return fmt.Errorf("document %.40s: %w", rec.ID, rec.Err)
		}
	}
	return nil
}

// numbersOf returns the indexes of the items that came from an input, by their numbers in it.
func numbersOf(items []item, input int) map[int][]int {
	indexes := map[int][]int{}
	for i, it := range items {
		if number := it.Origin.Number; number > 0 && it.Input == input {
			indexes[number] = append(indexes[number], i)
		}
	}
	return indexes
}

// reattach reads the input again, and gives records back what their writers need in order to mark up the original,
// such as the times of captions. It returns the charset that the input is read in.
func (in input) reattach(ctx context.Context, records []format.Record, wanted map[int][]int) (string, error) {
	req, originals, err := in.open(ctx, func(string) {}) // the first reading has warned
	if err != nil {
		return "", err
	}
	number := 0
	for original := range originals {
		number++
		for _, i := range wanted[number] {
			if original.Text != records[i].Text {
				return "", changedError(records[i])
			}
			records[i].Source, records[i].Format = original.Source, original.Format
		}
		delete(wanted, number)
		if len(wanted) == 0 {
			break
		}
	}
	for _, indexes := range wanted {
		return "", changedError(records[indexes[0]])
	}
	return req.read.Charset, nil
}

func changedError(rec format.Record) error {
	err := fmt.Errorf("the text of %.40q is no longer what the file holds; read the file again", rec.ID)
	return format.At(rec.File, 0, err)
}
