package gen

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func hasHeader(src []byte) bool { return bytes.Contains(src, []byte(strings.TrimSpace(header))) }

func parse(src []byte) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
}

// isHandWritten reports whether src is Go code that overwriting would lose: it
// parses, declares something, and lacks our header.
func isHandWritten(src []byte) bool {
	file, err := parse(src)
	return !hasHeader(src) && err == nil && len(file.Decls) > 0
}

// isBrokenOutput reports whether a file without our header is damaged output all the
// same: it has a generated file's name, names no other generator, and does not compile.
func isBrokenOutput(path string, src []byte) bool {
	if !strings.HasSuffix(path, "_gen.go") || bytes.Contains(src, []byte("// Code generated")) {
		return false
	}
	pkgs, err := packages.Load(&packages.Config{Mode: loadMode, Dir: filepath.Dir(path)}, ".")
	return err == nil && len(pkgs) == 1 && slices.ContainsFunc(pkgs[0].TypeErrors, func(e types.Error) bool {
		return sameFile(e.Fset.Position(e.Pos).Filename, path)
	})
}

const loadMode = packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedSyntax | packages.NeedImports

// hideOutputs returns an overlay without the outputs, and without the package's
// other generated files if they do not parse.
func hideOutputs(dir string, outputs []string) map[string][]byte {
	ignored := []byte("//go:build ignore\n\npackage ignore\n")
	overlay := map[string][]byte{}
	for _, path := range outputs {
		overlay[path] = ignored
	}
	entries, _ := os.ReadDir(dir) // loading reports what is unreadable
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasSuffix(path, ".go") {
			src, _ := os.ReadFile(path)
			if _, err := parse(src); hasHeader(src) && err != nil {
				overlay[path] = ignored
			}
		}
	}
	return overlay
}

// constraintOf joins the //go:build lines of the files that declare the roots.
func constraintOf(pkg *packages.Package, roots []*types.TypeName) (all constraint.Expr) {
	for _, file := range pkg.Syntax {
		if !slices.ContainsFunc(roots, func(root *types.TypeName) bool { return file.FileStart <= root.Pos() && root.Pos() < file.FileEnd }) {
			continue
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				expr, err := constraint.Parse(comment.Text)
				switch {
				case err != nil || !constraint.IsGoBuild(comment.Text) || comment.Pos() > file.Package:
				case all == nil:
					all = expr
				default:
					all = &constraint.AndExpr{X: all, Y: expr}
				}
			}
		}
	}
	return all
}

// splitTypeName splits "import/path.T". The path is empty for a bare name.
func splitTypeName(name string) (path, typeName string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// load type-checks the package that holds the outputs, as if those files were
// absent, and finds the named types. Type errors are expected, since the package
// may use what is about to be generated; the builder refuses those that matter.
func load(outputs []string, names []string) (*packages.Package, []*types.TypeName, error) {
	patterns := []string{"."}
	for _, name := range names {
		if path, _ := splitTypeName(name); path != "" {
			patterns = append(patterns, path)
		}
	}
	dir := filepath.Dir(outputs[0])
	pkgs, err := packages.Load(&packages.Config{Mode: loadMode, Dir: dir, Overlay: hideOutputs(dir, outputs)}, patterns...)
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
		return nil, fmt.Errorf("package %s has no type %q, outside its test files", pkg.PkgPath, typeName)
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
