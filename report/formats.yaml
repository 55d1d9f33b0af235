# What the paper and the report share.
lang: en-GB
bibliography: references.bib
link-citations: true
number-sections: true
format:
  html:
    minimal: true
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 1
    toc-title: Contents
    css: paper.css
    include-after-body: page.html
  typst:
    papersize: a4
    margin: {x: 2.4cm, y: 2.1cm}
    fontsize: 10.5pt
    linestretch: 1.02
    font-paths: [fonts]
    citeproc: true
    include-in-header: style.typ
    filters: [literal.lua]
