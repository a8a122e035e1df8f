package gen

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// isHandWritten reports whether src is Go code that overwriting would lose: it
// parses, declares something, and lacks our header. Broken output is not.
func isHandWritten(src []byte) bool {
	if bytes.Contains(src, []byte(strings.TrimSpace(header))) {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	return err == nil && len(file.Decls) > 0
}

// splitTypeName splits "import/path.T". The path is empty for a bare name.
func splitTypeName(name string) (path, typeName string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// load type-checks the package that holds the file output, as if that file were
// absent, and finds the named types. Type errors are expected, since the package
// may use what is about to be generated; the builder refuses those that matter.
func load(output string, names []string) (*packages.Package, []*types.TypeName, error) {
	patterns := []string{"."}
	for _, name := range names {
		if path, _ := splitTypeName(name); path != "" {
			patterns = append(patterns, path)
		}
	}
	dir := filepath.Dir(output)
	pkgs, err := packages.Load(&packages.Config{
		Mode:    packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedSyntax | packages.NeedImports,
		Dir:     dir,
		Overlay: map[string][]byte{output: []byte("//go:build ignore\n\npackage ignore\n")},
	}, patterns...)
	if err != nil {
		return nil, nil, err
	}

	here := slices.IndexFunc(pkgs, func(p *packages.Package) bool { return p.Name != "" && sameFile(p.Dir, dir) })
	if here < 0 {
		return nil, nil, fmt.Errorf("no Go package in %s%s", dir, firstError(pkgs...))
	}
	for _, e := range pkgs[here].Errors {
		if e.Kind == packages.ParseError {
			return nil, nil, e
		}
	}

	var roots []*types.TypeName
	var errs []error
	for _, name := range names {
		root, err := lookup(pkgs, pkgs[here], name)
		if err != nil {
			errs = append(errs, err)
		} else if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return pkgs[here], roots, errors.Join(errs...)
}

func sameFile(a, b string) bool {
	a, errA := filepath.EvalSymlinks(a)
	b, errB := filepath.EvalSymlinks(b)
	return errA == nil && errB == nil && a == b
}

func lookup(pkgs []*packages.Package, pkg *packages.Package, name string) (*types.TypeName, error) {
	path, typeName := splitTypeName(name)
	if path != "" {
		i := slices.IndexFunc(pkgs, func(p *packages.Package) bool { return p.PkgPath == path })
		if i < 0 || pkgs[i].Name == "" {
			return nil, fmt.Errorf("cannot load package %s%s", path, firstError(pkgs...))
		}
		pkg = pkgs[i]
	}
	root, ok := pkg.Types.Scope().Lookup(typeName).(*types.TypeName)
	if !ok {
		return nil, fmt.Errorf("package %s has no type %q", pkg.PkgPath, typeName)
	}
	return root, nil
}

// firstError explains why packages could not be listed.
func firstError(pkgs ...*packages.Package) string {
	for _, p := range pkgs {
		if p.Name == "" && len(p.Errors) > 0 {
			return ": " + p.Errors[0].Msg
		}
	}
	return ""
}
