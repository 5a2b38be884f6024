package project

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tf-inventory/state/backend/internal/settings"
)

// RefusesPlainState reports whether OpenTofu would refuse a state of this project that is not encrypted. It does once
// there is a `state` block, unless its method or a fallback is "unencrypted" and the block is not enforced.
// For the zero Project only TF_ENCRYPTION counts.
func (p *Project) RefusesPlainState() (bool, error) {
	if p.Tool == settings.Terraform {
		// Terraform passes over TF_ENCRYPTION. An encryption block shows that the tool is OpenTofu after all.
		if blocks, err := p.encryptionBlocks(); len(blocks) == 0 {
			return false, err
		}
	}
	bodies, err := p.encryptionBodies()
	if err != nil {
		return false, err
	}
	// A later block replaces the method and the fallback of an earlier one, but cannot undo `enforced`.
	var hasStateBlock, enforced, methodIsPlain, fallbackIsPlain bool
	for _, body := range bodies {
		blocks, err := blocksIn(body, hcl.BlockHeaderSchema{Type: "state"})
		if err != nil {
			return false, err
		}
		for _, block := range blocks {
			hasStateBlock = true
			content := targetContent(block)
			if attr := content.Attributes["enforced"]; attr != nil {
				value := p.newScope().evaluate(attr.Expr)
				enforced = enforced || value.RawEquals(cty.True) || value.RawEquals(cty.StringVal("true"))
			}
			if attr := content.Attributes["method"]; attr != nil {
				methodIsPlain = namesUnencrypted(attr)
			}
			for _, fallback := range content.Blocks {
				fallbackIsPlain = allowsPlain(fallback)
			}
		}
	}
	return hasStateBlock && (enforced || !methodIsPlain && !fallbackIsPlain), nil
}

// targetContent reads a `state` or `fallback` block.
func targetContent(block *hcl.Block) *hcl.BodyContent {
	content, _, _ := block.Body.PartialContent(&hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "method"}, {Name: "enforced"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "fallback"}},
	})
	return content
}

// allowsPlain looks at a fallback, and at the fallbacks within it.
func allowsPlain(fallback *hcl.Block) bool {
	content := targetContent(fallback)
	for _, inner := range content.Blocks {
		if allowsPlain(inner) {
			return true
		}
	}
	method := content.Attributes["method"]
	return method != nil && namesUnencrypted(method)
}

// namesUnencrypted reports whether an argument is method.unencrypted.NAME.
func namesUnencrypted(method *hcl.Attribute) bool {
	references := method.Expr.Variables()
	// In JSON a reference may be a string with no "${".
	if reference, diags := hcl.AbsTraversalForExpr(method.Expr); !diags.HasErrors() {
		references = []hcl.Traversal{reference}
	}
	if len(references) != 1 || len(references[0]) < 2 {
		return false
	}
	methodType, ok := references[0][1].(hcl.TraverseAttr)
	return ok && methodType.Name == "unencrypted"
}
