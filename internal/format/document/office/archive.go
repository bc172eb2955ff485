package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/salient/salient/internal/format"
)

// maxXML bounds the parts that are parsed, all together. Pictures and videos are never unpacked.
const maxXML format.Limit = 100 << 20

// archive is a package of parts, as the Open Packaging Conventions have it.
type archive struct {
	app   *application
	in    format.Input
	data  []byte
	zip   *zip.Reader
	files map[string]*zip.File // by name in lower case, since case does not count
	main  *part

	parser parser
	parsed map[*zip.File]*part
	size   int // of the parts that are parsed
	admit  func(size int64) error
}

// part is one XML file of an archive.
type part struct {
	file     *zip.File
	xml      string // in UTF-8
	encoding format.Encoding
	root     *node
}

func openArchive(app *application, in format.Input, opts format.ReadOptions) (*archive, error) {
	data, err := in.ReadAll(format.MaxUnpacked) // videos make a deck large, and do not pack
	if err != nil {
		return nil, err
	}
	a := &archive{app: app, in: in, data: data, files: map[string]*zip.File{}, parsed: map[*zip.File]*part{}}
	a.parser.ctx = opts.Context
	a.admit = opts.Unpacking
	a.zip, err = zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if isCompoundFile(data) || err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, app.whyNoArchive(data)
	}
	unpacked := 0
	for _, f := range a.zip.File {
		unpacked += int(min(f.UncompressedSize64, uint64(format.MaxUnpacked)+1))
		if err := format.MaxUnpacked.Check("the unpacked file", unpacked); err != nil {
			return nil, err
		}
		a.files[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	if a.main, err = a.related(nil, "officeDocument"); err != nil {
		return nil, err
	}
	if a.main == nil || a.main.root.name != app.root {
		return nil, fmt.Errorf("this archive is not a %s file; open it in the program that made it, and save it as .%s",
			app.program, app.name)
	}
	return a, nil
}

// isCompoundFile knows the container of Office 2003, in which later versions still keep an encrypted archive.
func isCompoundFile(data []byte) bool { return bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) }

func (app *application) whyNoArchive(data []byte) error {
	encryptedStream := format.Encoding{Charset: format.UTF16LE}.Encode([]byte("EncryptedPackage"))
	switch {
	case isCompoundFile(data) && bytes.Contains(data, encryptedStream):
		return fmt.Errorf("the file is encrypted; open it in %s, and save a copy without the password", app.program)
	case isCompoundFile(data):
		return fmt.Errorf("the file is in the legacy .%s format; open it in %s, and save it as .%s",
			app.legacy, app.program, app.name)
	case bytes.HasPrefix(data, []byte("PK")):
		return errors.New("the file is damaged or cut off; copy or download it again")
	}
	return fmt.Errorf("the file is damaged or not a .%s file, as it is no zip archive; save it again from %s",
		app.name, app.program)
}

// part returns the part of that name, or nil if there is none.
func (a *archive) part(name string) (*part, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil || a.parsed[file] != nil {
		return a.parsed[file], nil
	}
	// The zip reader fails on a file that unpacks to more than it declares.
	a.size += int(file.UncompressedSize64)
	if err := maxXML.Check("the file's XML", a.size); err != nil {
		return nil, err
	}
	if err := a.admit(int64(a.size)); err != nil {
		return nil, err
	}
	p := &part{file: file}
	data, err := unpack(file)
	if err == nil {
		data, p.encoding, err = format.Decode(data, "")
	}
	if err == nil {
		p.xml = string(data)
		p.root, err = a.parser.parse(p.xml)
	}
	switch {
	case format.TooLarge(err), errors.Is(err, format.ErrTooDeep), a.parser.ctx.Err() != nil:
		return nil, cmp.Or(err, a.parser.ctx.Err())
	case err != nil:
		return nil, a.app.damaged(fmt.Errorf("%s: %s", file.Name, err.Error()))
	}
	a.parsed[file] = p
	return p, nil
}

func unpack(file *zip.File) ([]byte, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// relationship leads from one part to another.
type relationship struct {
	id     string
	kind   string // the last word of its type, which is the same in Strict and Transitional files
	target string // the other part's name
}

// relationships returns those of a part, or of the archive if from is nil.
func (a *archive) relationships(from *part) ([]relationship, error) {
	var folder, name string
	if from != nil {
		folder, name = path.Split(strings.ReplaceAll(from.file.Name, `\`, "/"))
	}
	list, err := a.part(folder + "_rels/" + name + ".rels")
	if list == nil {
		return nil, err
	}
	var all []relationship
	for _, r := range list.root.children {
		target := r.attr("Target")
		if !path.IsAbs(target) {
			target = path.Join("/", folder, target)
		}
		target = strings.TrimPrefix(target, "/")
		if unescaped, err := url.PathUnescape(target); err == nil && a.files[strings.ToLower(target)] == nil {
			target = unescaped
		}
		all = append(all, relationship{id: r.attr("Id"), kind: path.Base(r.attr("Type")), target: target})
	}
	return all, nil
}

// related returns the first part of a kind that a part refers to, or nil if it refers to none.
func (a *archive) related(from *part, kind string) (*part, error) {
	all, err := a.relationships(from)
	for _, r := range all {
		if r.kind == kind {
			return a.required(r.target)
		}
	}
	return nil, err
}

// required returns a part that another refers to.
func (a *archive) required(name string) (*part, error) {
	p, err := a.part(name)
	if p == nil && err == nil {
		err = a.app.damaged(fmt.Errorf("the part %q is missing", name))
	}
	return p, err
}

// tree returns a part's root element, or nil for a part that is not there.
func (p *part) tree() *node {
	if p == nil {
		return nil
	}
	return p.root
}

// save writes the archive with new content for some parts. The others keep their packed bytes.
func (a *archive) save(w io.Writer, changed map[*zip.File][]byte) error {
	if len(changed) == 0 {
		_, err := w.Write(a.data)
		return err
	}
	out := zip.NewWriter(w)
	if err := out.SetComment(a.zip.Comment); err != nil {
		return err
	}
	for _, file := range a.zip.File {
		if err := saveFile(out, file, changed[file]); err != nil {
			return err
		}
	}
	return out.Close()
}

func saveFile(out *zip.Writer, file *zip.File, content []byte) error {
	header := zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: file.Modified}
	header.SetMode(file.Mode())
	// Some programs pack even a folder's entry, which package zip refuses to copy.
	if content == nil && !strings.HasSuffix(file.Name, "/") {
		return out.Copy(file)
	}
	w, err := out.CreateHeader(&header)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}
