// The look of the PDFs, and the functions that site-gen calls in them.

// The theme's colour is darkened as far as text on white paper needs.
#let accent-color = {
  let (lightness, chroma, hue, _) = oklch(primary-color).components()
  if lightness <= 50% { primary-color } else { rgb(oklch(50%, chroma * (50% / lightness), hue)) }
}
#let quiet-color = luma(35%)

#set page(paper: "a4", margin: (x: 2.8cm, y: 2.6cm))
#set text(font: ("New Computer Modern", "Libertinus Serif", "New Computer Modern Math"), size: 10.5pt)
#set par(justify: true, leading: 0.62em, spacing: 0.95em)
#set list(spacing: 0.8em)
#set enum(spacing: 0.8em)
#show link: set text(fill: accent-color)
#show heading: set text(size: 13pt)
#show heading: set par(justify: false)
#show heading: set block(above: 1.7em, below: 0.8em)
#show raw.where(block: true): set block(width: 100%, inset: 0.7em, fill: luma(96%))

#let quiet(body) = text(size: 0.88em, fill: quiet-color, body)
#let small(body) = text(size: 0.88em, body)
#let typewriter(body) = text(font: "DejaVu Sans Mono", size: 0.8em, hyphenate: false, body)
#let subheading(body) = block(sticky: true, above: 1.2em, below: 0.8em, strong(body))

// Places and links. A place is named `entry:name`, and a link to an unknown one leads to its entry.

#let anchor(name) = [#metadata(none)#label(name)]
#let entry(name, title) = [#heading(title)#label(name)]
#let jump(name, body) = if name.ends-with(":") { link(label(name), body) } else {
  context {
    let places = query(label(name)) + query(label(name.split(":").first() + ":"))
    link(places.first().location(), body)
  }
}

// Pages

#let footer(body) = context quiet(grid(columns: (1fr, auto), gutter: 1em, body, counter(page).display()))
#let cover(title, body) = page(align(center + horizon, {
  set par(justify: false)
  block(below: 2.5em, text(size: 26pt, weight: "bold", title))
  text(size: 12pt, body)
}))
#let contents(title) = {
  heading(outlined: false, bookmarked: true, title)
  set par(justify: false)
  show link: set text(fill: black)
  columns(2, small(outline(title: none)))
  pagebreak()
}
// A page is named after the entry at its top, which has either begun earlier or begins there.
#let running-head = context {
  let begun = query(heading.where(outlined: true).before(here()))
  let next = query(heading.where(outlined: true).after(here())).at(0, default: none)
  if next != none {
    let place = next.location().position()
    if place.page == here().page() and place.y < 3.2cm { begun.push(next) }
  }
  if begun != () { quiet(emph(begun.last().body)) }
}

// Pictures and tables

#let shrunk(body, width, height: 16cm) = {
  let size = measure(body)
  let factor = calc.min(1, width / calc.max(size.width, 1pt), height / calc.max(size.height, 1pt))
  if factor == 1 { body } else {
    scale(factor * 100%, reflow: true, box(width: size.width, body))
  }
}
#let picture(file, words) = box(layout(room => {
  let size = measure(image(file))
  let width = calc.min(size.width * 0.85, room.width, 14cm * (size.width / size.height))
  image(file, width: width, alt: if words != "" { words })
}))
#let captioned(pictures, caption) = block(breakable: false, width: 100%, above: 1.3em, below: 1.3em, {
  align(center, pictures)
  if caption != [] { align(center, block(above: 0.8em, align(start, small(caption)))) }
})
#let panel(pictures, caption) = box(width: 50%, inset: (x: 0.5em, y: 0.4em), captioned(pictures, caption))
#let panels(body) = align(center, body)
#let ruled(aligns, head, ..rows) = align(center, {
  set par(justify: false)
  table(
    columns: aligns.len(), align: aligns, stroke: none,
    table.hline(stroke: 0.8pt), table.header(..head), table.hline(stroke: 0.4pt),
    ..rows.pos().flatten(), table.hline(stroke: 0.8pt),
  )
})
#let symbols(..cells) = grid(columns: (1fr, 3fr), column-gutter: 1em, row-gutter: 1em, ..cells)

// Formulas

#let glyph(characters) = characters.clusters().map(each => [#symbol(each)]).join()
#let upright(characters) = math.upright(characters.clusters().map(each => math.class("normal", glyph(each))).join())
#let nothing = math.class("normal", box())
#let fenced(opening, closing, body) = {
  let bracket(character, class) = if character == "" { nothing } else { math.class(class, glyph(character)) }
  math.lr(bracket(opening, "opening") + body + bracket(closing, "closing"))
}
#let root-of(body, index) = math.root(index, body)
#let boxed(body) = box(stroke: 0.4pt, inset: (x: 0.3em), outset: (y: 0.3em), math.equation(body))
#let accents = (
  hat: "\u{302}", widehat: "\u{302}", tilde: "\u{303}", widetilde: "\u{303}", bar: "\u{304}", vec: "\u{20d7}",
  dot: "\u{307}", ddot: "\u{308}", dddot: "\u{20db}", check: "\u{30c}", breve: "\u{306}", acute: "\u{301}",
  grave: "\u{300}", mathring: "\u{30a}", overrightarrow: "\u{20d7}", overleftarrow: "\u{20d6}",
)
#let accented(name, body) = {
  if name in accents { math.accent(body, accents.at(name)) } else { dictionary(math).at(name)(body) }
}

// A cell is its alignment, its content and its CSS.
#let matrix(..rows) = {
  let rows = rows.pos()
  let point = $&$.body
  let cell(column, (side, body, style)) = {
    let continues = "padding-left: 0" in style
    if side == left { point }
    if continues { nothing } else if column > 0 { h(0.45em) }
    body
    if side == right and "padding-right: 0" in style { } else if column < rows.first().len() - 1 { h(0.45em) }
    if side == right { point }
  }
  let having(border, cells) = range(cells.len()).filter(index => border in cells.at(index).last())
  let rules = (
    hline: having("border-top", rows.map(array.first)).filter(index => index > 0),
    vline: having("border-right", rows.first().slice(0, -1)).map(index => index + 1),
  )
  math.mat(
    delim: none, column-gap: 0pt, row-gap: 0.35em, augment: rules,
    ..rows.map(row => row.enumerate().map(each => cell(..each))),
  )
}

// Typst gives an equation one number, so the lines are set one by one, in columns of a common width.
#let displayed(..lines) = block(width: 100%, above: 1em, below: 1em, layout(room => {
  set text(dir: ltr, top-edge: "bounds", bottom-edge: "bounds")
  set par(justify: false)
  let lines = lines.pos()
  let formula(column, body) = box(math.equation(math.display(if calc.odd(column) { nothing } + body)))
  let widths = range(calc.max(..lines.map(line => line.cells.len()))).map(column => calc.max(
    ..lines.map(line => measure(formula(column, line.cells.at(column, default: (left, [])).last())).width),
  ))
  let margin = calc.max(..lines.map(line => measure(line.number).width))
  for line in lines {
    let cells = widths.enumerate().map(((column, width)) => {
      let (side, body) = line.cells.at(column, default: (left, []))
      if column > 0 and calc.even(column) { h(2em) }
      box(width: width + 0.1pt, align(side, formula(column, body)))
    })
    let row = shrunk(box(cells.join()), room.width - margin * 1.5 - 1pt)
    let offset = calc.min((room.width - measure(row).width) / 2, room.width - measure(row).width - margin * 1.5)
    block(width: 100%, spacing: 0.7em, h(offset) + box(row) + h(1fr) + line.number)
  }
}))
