/** The page's style sheet. It follows the system's light or dark setting, unless the reader picks one. */
export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f7f7f4, #14161a); --card: light-dark(#fff, #1c1f25); --line: light-dark(#e0e0da, #31353e);
  --text: light-dark(#1f2328, #e5e7eb); --soft: light-dark(#5c636d, #a0a7b3); --link: light-dark(#1f5bb5, #8ab4f8);
  --deny: light-dark(#b3261e, #f5928a); --ask: light-dark(#855700, #e8bc62); --warn: light-dark(#17657d, #72c7e0);
  --good: light-dark(#22693c, #80cf9b); --bar: light-dark(#b4bcc8, #535b69);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
:root:has(#light:checked) { color-scheme: light }
:root:has(#dark:checked) { color-scheme: dark }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 66rem; padding: 2rem 1.25rem 3rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.75rem; line-height: 1.2 }
h2 { margin: 0; font-size: 1.2rem }
h3 { margin: 1.5rem 0 .25rem; font-size: 1rem }
p { margin: .25rem 0 }
ol, ul { margin: 0; padding: 0; list-style: none }
a { color: var(--link); text-underline-offset: .2em }
code, time { font-family: var(--mono); font-size: .86em; unicode-bidi: isolate }
code { white-space: pre-wrap }
time { color: var(--soft); white-space: nowrap }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; border-radius: 6px }
header { display: flex; flex-wrap: wrap; gap: .75rem 2rem; justify-content: space-between; align-items: start }
fieldset { display: flex; gap: .75rem; margin: 0; padding: 0; border: 0; color: var(--soft); font-size: .87rem }
input { accent-color: var(--link); vertical-align: -.1em } input:focus-visible { outline-offset: 2px }
nav { display: flex; flex-wrap: wrap; gap: 0 .75rem; margin: 1rem -.35rem } nav a { padding: .25rem .35rem }
section { margin-top: 2.5rem; scroll-margin-top: 1rem }
footer { margin-top: 3rem; font-size: .87rem }
.soft, .lead, footer { color: var(--soft) } .lead { margin-bottom: .75rem }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px }
.card > * + *, .rest > * + * { border-top: 1px solid var(--line) }
.pad { padding: .8rem 1rem } p.pad { margin: 0 }
.totals { display: grid; grid-template-columns: repeat(5, 1fr); gap: .75rem; margin: 0 0 .75rem }
.totals dt { color: var(--soft); font-size: .87rem }
.totals dd { margin: 0; border: 0; font-size: 1.6rem; font-weight: 600; line-height: 1.25 }
figure { margin: 0 } figure.card > * { border: 0 }
figcaption { color: var(--soft); font-size: .87rem } .ends { display: flex; justify-content: space-between }
svg { display: block; width: 100%; fill: var(--bar) } svg .deny, svg .ask, svg .warn { fill: currentColor }
.days { height: 5rem; margin: .4rem 0 } .strip { height: 1.1rem } .share { height: .5rem; min-width: 4rem }
.deny { color: var(--deny) } .ask { color: var(--ask) } .warn { color: var(--warn) } .good { color: var(--good) }
.tag { padding: .05rem .5rem; border-radius: 1rem; font-size: .78rem; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, currentColor 11%, transparent) }
summary { position: relative; display: grid; gap: .15rem 1rem; padding: .65rem 1rem .65rem 2.1rem; cursor: pointer;
  grid-template-columns: minmax(0, 1fr) auto; align-items: baseline }
summary::-webkit-details-marker { display: none }
summary::before { content: ""; position: absolute; left: .9rem; top: 1.2rem; width: .4rem; height: .4rem;
  border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg }
[open] > summary::before { rotate: 45deg }
summary:hover { background: color-mix(in srgb, var(--text) 3%, transparent) }
summary .what { overflow: hidden; text-overflow: ellipsis; white-space: nowrap } summary code { white-space: inherit }
.wide { grid-column: 1 / -1; font-size: .87rem }
.inside { padding: .25rem 1rem 1rem 2.1rem } .inside > * + * { margin-top: .7rem }
.call { display: block; padding: .5rem .75rem; border-radius: 6px; background: var(--page) }
.why { white-space: pre-line; font-size: .92rem }
.moments li { display: grid; grid-template-columns: 4.6rem minmax(0, 1fr); align-items: baseline; position: relative;
  padding: .15rem 0 .15rem 1rem; border-left: 1px solid var(--line) }
.moments li::before { content: ""; position: absolute; left: -4px; top: .7rem; width: 7px; height: 7px;
  border-radius: 50%; background: var(--bar) }
.moments li:is(.deny, .ask, .warn)::before { background: currentColor } .moments li > div { color: var(--text) }
.moments .gap { display: block; color: var(--soft); font-size: .87rem } .moments .gap::before { content: none }
.row { display: flex; justify-content: space-between; gap: .1rem 1rem; align-items: baseline }
.chips { display: flex; flex-wrap: wrap; gap: .4rem; margin-top: .4rem }
.chips li { padding: .1rem .6rem; border: 1px solid var(--line); border-radius: 6px; font-size: .87rem }
.chips .todo { border-style: dashed; border-color: var(--bar); color: var(--soft) }
.inside h3 { margin-top: 1rem } .step { padding-left: .75rem; border-left: 2px solid var(--line) }
.files li { display: grid; grid-template-columns: 4.6rem minmax(0, 1fr); align-items: baseline; font-size: .92rem }
.diff { grid-column: 1 / -1; margin: .25rem 0 } .diff code { display: block; min-height: 1lh }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .45rem 1rem; text-align: right; white-space: nowrap } tr > :first-child { text-align: left }
thead th { color: var(--soft); font-size: .8rem } th { font-weight: 500 }
th code { display: block; max-width: min(22rem, 30vw); width: max-content; white-space: normal; overflow-wrap: anywhere }
tbody tr { border-top: 1px solid var(--line) }
@media (max-width: 40rem) {
  body { padding: 1.25rem .75rem 2rem }
  .totals { grid-template-columns: repeat(6, 1fr); gap: .5rem } .totals dd { font-size: 1.25rem }
  .totals div { grid-column: span 2; padding: .6rem .7rem } .totals div:nth-child(-n + 2) { grid-column: span 3 }
  summary { grid-template-columns: minmax(0, 1fr) } .row { flex-direction: column }
  .inside { padding-left: 1rem } .moments li { grid-template-columns: minmax(0, 1fr) }
  th, td { padding: .45rem .35rem; font-size: .85rem } thead th { font-size: .72rem }
  tr > :first-child { padding-left: .75rem } .optional { display: none }
}
`;
