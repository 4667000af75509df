package simd

// TreeDepth is how many questions a Tree asks.
const TreeDepth = 5

// Tree asks whether each feature exceeds its threshold. The answers, from the highest bit down, spell
// the number of a leaf. The assembly knows its layout.
type Tree struct {
	Features   [TreeDepth]uint8
	Thresholds [TreeDepth]float32
	Leaves     [1 << TreeDepth]float32
}

// AddTrees adds to each sums[i] the leaves that case i reaches. Its feature f is features[f*len(sums)+i].
func AddTrees(sums, features []float32, trees []Tree) {
	n, done := len(sums), blocks(len(sums))
	if done > 0 && len(trees) > 0 {
		var last uint8
		for t := range trees {
			f := &trees[t].Features
			last = max(last, f[0], f[1], f[2], f[3], f[4])
		}
		need(len(features), (int(last)+1)*n)
		treesVec(&sums[0], &features[0], done, n, &trees[0], len(trees))
	}
	for i := done; i < n; i++ {
		sum := sums[i]
		for t := range trees {
			tree := &trees[t]
			answer := func(d int) (yes int) {
				if features[int(tree.Features[d])*n+i] > tree.Thresholds[d] {
					yes = 1
				}
				return yes
			}
			sum += tree.Leaves[answer(0)<<4|answer(1)<<3|answer(2)<<2|answer(3)<<1|answer(4)]
		}
		sums[i] = sum
	}
}
