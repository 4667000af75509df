package wikitext

import "strings"

// maxFormula is the longest TeX that is tried as words. Longer ones are displays.
const maxFormula = 40

// texSymbols are the commands that stand for one symbol, or only set a style.
var texSymbols = codeTable("alpha α,beta β,gamma γ,delta δ,epsilon ε,varepsilon ε,zeta ζ,eta η,theta θ,kappa κ,lambda λ,mu μ,nu ν," +
	"xi ξ,pi π,rho ρ,sigma σ,tau τ,phi φ,varphi φ,chi χ,psi ψ,omega ω,Gamma Γ,Delta Δ,Theta Θ,Lambda Λ,Sigma Σ,Phi Φ," +
	"Omega Ω,times ×,cdot ·,pm ±,le ≤,leq ≤,ge ≥,geq ≥,ne ≠,neq ≠,approx ≈,in ∈,to →,infty ∞,sin sin,cos cos,tan tan," +
	"log log,ln ln,exp exp,rm,mathrm,mathbf,mathbb,mathit,mathcal,text,mbox,textstyle,scriptstyle,displaystyle,left,right")

// writeFormula writes simple TeX, such as "x_1" or "2\pi", as words. Anything harder is a hole.
func (c *Converter) writeFormula(tex string) {
	words, ok := formulaWords(strings.TrimSpace(tex))
	if ok && !c.out.AtParagraphStart() {
		c.out.Write(words)
	} else {
		c.out.Hole()
	}
}

func formulaWords(tex string) (string, bool) {
	if len(tex) > maxFormula || strings.ContainsAny(tex, "|[]<>&'") {
		return "", false
	}
	var words strings.Builder
	for i := 0; i < len(tex); i++ {
		switch tex[i] {
		case '{', '}', '_', '~':
		case '\\':
			end := i + 1
			for end < len(tex) && isLower(tex[end]|0x20) {
				end++
			}
			if symbol, known := texSymbols()[tex[i+1:end]]; known {
				words.WriteString(symbol)
				i = end - 1
			} else if end < len(tex) && end == i+1 && strings.IndexByte(",;! ", tex[end]) >= 0 { // a space
				i = end
			} else {
				return "", false
			}
		default:
			words.WriteByte(tex[i])
		}
	}
	return words.String(), true
}
