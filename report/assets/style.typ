// Long tables break across pages, where they would otherwise overprint. Short ones stay whole.
#show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
#show figure.where(kind: "quarto-float-tbl"): it => context {
  block(breakable: measure(it, width: 16.2cm).height > 13cm, width: 100%, it)
}
#show figure: set block(above: 1.6em, below: 1.6em)
#show figure.caption: it => block(sticky: it.position == top, width: 100%, align(left, text(size: 9pt, it)))
#set table(inset: (x: 4.5pt, y: 3.4pt), fill: (_, row) => if row > 0 and calc.even(row) { luma(245) })
#show table: set text(size: 8.5pt, hyphenate: false)
#show table: set par(justify: false, leading: 0.45em)
#show table.cell.where(y: 0): strong
#show link: set text(fill: rgb("#005a8e"))
#show heading: set block(above: 1.5em, below: 0.8em)
#show <refs>: set text(size: 9pt)
#show <refs>: set par(leading: 0.45em, spacing: 0.9em)
#show <refs>: set block(spacing: 0.9em)
#show quote.where(block: true): it => block(
  fill: rgb("#eef5fa"), stroke: (left: 2pt + rgb("#0072b2")), inset: 8pt, width: 100%, it.body,
)
