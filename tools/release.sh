#!/bin/sh
# Builds the release archives, Python's wheels and their checksums in dist/. It needs Go, tar, zip, and Python with pip.
#
#   tools/release.sh [OS/ARCH...]
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
version=$(sed -n 's/^const release = "\(.*\)"$/\1/p' internal/cli/version.go)
: "${version:?is not in internal/cli/version.go}"
export CGO_ENABLED=0

# copy_manual FOLDER copies the pages. Links into the source would lead nowhere, so they become plain text.
copy_manual() {
	files='CONTRIBUTING\.md[^)]*|api\.txt|[a-z_]*\.go'
	folders='cmd|distributed|internal|models|python|text|tools'
	cp -R docs "$1"
	for page in README.md CHANGELOG.md docs/*.md docs/*/*.md; do
		case $page in docs/examples/*) continue ;; esac
		sed -E "s#\[([^]]*)\]\((\.\./)*($files|($folders)(/[^)]*)?)\)#\1#g" "$page" >"$1/$page"
	done
}

# copy_licences FOLDER copies those of all that is in the program for $GOOS and $GOARCH.
copy_licences() {
	cp LICENSE NOTICE.md "$1"
	mkdir "$1/licenses"
	cp internal/format/typeset/fonts/OFL.txt "$1/licenses/fonts.txt"
	cp text/internal/dictionary/LICENSE.txt "$1/licenses/dictionaries.txt"
	cp internal/format/paper/pdf/LICENSES.txt "$1/licenses/pdfium.txt"
	cat "$(go env GOROOT)/LICENSE" >"$1/licenses/go.txt"
	modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/salient)
	echo "$modules" | sort -u | while read -r module folder; do
		file=$1/licenses/$(echo "$module" | tr / _).txt
		print_licences "$folder" >"$file"
		[ -s "$file" ] || { echo "$module has no licence file" >&2 && exit 1; }
	done
}

# print_licences FOLDER prints a module's own licence, and those of the code that it has taken in, each under its name.
print_licences() (
	cd "$1"
	find . -name testdata -prune -o -type f ! -name '*.go' \
		\( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name PATENTS \) -print |
		sort | while read -r licence; do
		printf '==> %s <==\n\n%s\n\n' "${licence#./}" "$(cat "$licence")"
	done
)

made=
for target; do
	export GOOS="${target%/*}" GOARCH="${target#*/}"
	name=salient-$version-$GOOS-$GOARCH
	rm -rf "dist/$name" "dist/$name.zip" # zip would add to an old archive
	mkdir -p "dist/$name"
	go build -buildvcs=true -trimpath -ldflags=-s -o "dist/$name/" ./cmd/salient
	copy_manual "dist/$name"
	copy_licences "dist/$name"
	if [ "$GOOS" = windows ]; then
		archive=$name.zip
		(cd dist && zip -qr "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -C dist -czf "dist/$archive" "$name"
	fi

	SALIENT_RELEASE=$PWD/dist/$name python3 -m pip wheel --quiet --no-deps --wheel-dir "dist/$name" ./python
	made="$made $archive $(basename "dist/$name"/*.whl)"
	mv "dist/$name"/*.whl dist
	rm -r "dist/$name"
done

cd dist
# shellcheck disable=SC2086 # the names have no spaces
if command -v sha256sum >/dev/null; then sha256sum $made; else shasum -a 256 $made; fi >SHA256SUMS
cat SHA256SUMS
