export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --ink: #1d2530; --soft: #5d6875; --line: #e3e1da; --wash: #f3f2ed;
  --good: #23715a; --warn: #93590a; --bad: #ad3b32;
  --matched: #7db9a4; --exception: #ecbb62; --stopped: #aab3c2; --spend: #8fa9d6;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14181e; --card: #1c222a; --ink: #e5e8ec; --soft: #9aa5b2; --line: #2f3843; --wash: #252d37;
    --good: #79c7ab; --warn: #e9bb68; --bad: #f0938a;
    --matched: #3f8a72; --exception: #bb8b35; --stopped: #66738a; --spend: #5373ab;
  }
}
* { box-sizing: border-box; }
body { max-width: 1180px; margin: 0 auto; padding: 28px 28px 48px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
h1, h2, p, ul, ol, dl, dd { margin: 0; }
h1 { margin: 6px 0 4px; font: 32px/1.2 Charter, Georgia, "Liberation Serif", serif; }
h2 { margin-bottom: 8px; color: var(--soft); font-size: 12px; letter-spacing: .07em; text-transform: uppercase; }
b { font-weight: 600; }
a { color: inherit; font-weight: 600; text-underline-offset: 3px; }
code, .codes { font: 12px/1.6 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
code { padding: 2px 5px; border-radius: 4px; background: var(--wash); }
li code { display: inline-block; padding-block: 0; }
small, .soft { color: var(--soft); font-size: 13px; }
small { display: block; }
header { margin-bottom: 18px; }
header p:first-child b { color: var(--ink); letter-spacing: .12em; text-transform: uppercase; }
.card { min-width: 0; margin-bottom: 14px; padding: 18px 22px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.good { --tone: var(--good); } .warn { --tone: var(--warn); } .bad { --tone: var(--bad); }
.bad h1 { color: var(--bad); }
.story { display: grid; grid-template-columns: 1fr 1fr; gap: 16px 40px; box-shadow: inset 4px 0 var(--tone); }
.story ul { padding: 0; list-style: none; } .story ol { padding-left: 20px; } .story li + li { margin-top: 5px; }
.figures { display: grid; grid-template-columns: 4fr 5fr 3fr; gap: 0 14px; }
.counts { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 4px 12px; }
.big { font-size: 28px; line-height: 1.25; }
.figures small { margin-top: 8px; }
.key { white-space: nowrap; }
.key::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 2px; background: var(--fill); }
.matched, .accepted { --fill: var(--matched); --tone: var(--good); } .exception { --fill: var(--exception); --tone: var(--warn); }
.stopped, .dismissed { --fill: var(--stopped); --tone: var(--soft); } .spend { --fill: var(--spend); }
.open { --fill: color-mix(in srgb, var(--bad) 30%, transparent); }
table { border-collapse: collapse; }
.values { width: 100%; white-space: nowrap; } .values :is(th, td) { padding: 1px 0 1px 14px; text-align: right; }
.values thead th { color: var(--soft); font-size: 13px; font-weight: 400; }
.values tr > :first-child { padding-left: 0; text-align: left; } .values tbody tr { border-top: 1px solid var(--line); }
.meter { display: block; width: 100%; height: 8px; margin-top: 8px; border-radius: 4px; background: var(--line); fill: var(--spend); }
.heading { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 16px; } .heading .key { margin-left: 14px; }
.scroll { overflow-x: auto; } .chart svg { display: block; width: 100%; min-width: 760px; }
svg text { fill: var(--soft); font-size: 12px; } svg .strong { fill: var(--ink); }
svg .outage-label { fill: var(--bad); font-weight: 600; }
.grid { fill: none; stroke: var(--line); } .area { fill: var(--fill); } .outage { fill: var(--bad); fill-opacity: .15; }
#filters { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin-bottom: 12px; }
select, input, button { padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; font-size: 14px; }
#text { flex: 1; min-width: 200px; } button, summary { cursor: pointer; }
.columns { display: grid; grid-template-columns: 92px 3fr 1.3fr 1.2fr 2fr 1.6fr; align-items: center; gap: 2px 14px; padding: 8px; font-size: 14px; }
div.columns { padding-block: 4px; color: var(--soft); font-size: 13px; }
.columns > * { min-width: 0; unicode-bidi: isolate; } .amount { text-align: right; }
details { border-top: 1px solid var(--line); } summary:hover, [open] > summary { background: var(--wash); }
summary::-webkit-details-marker { display: none; }
.pill { padding: 2px 9px; border-radius: 10px; background: color-mix(in srgb, var(--fill) 22%, transparent); color: var(--tone); font-size: 12px; font-weight: 600; }
.detail { padding: 12px 8px 16px 114px; font-size: 14px; }
.finding { margin-bottom: 12px; padding-left: 14px; border-left: 3px solid var(--exception); }
.finding .codes { margin-right: 4px; color: var(--warn); font-weight: 600; }
.compare { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 4px 16px; margin-top: 6px; }
.compare dl:nth-child(-n + 2) dd { font-weight: 600; }
dt { color: var(--soft); font-size: 13px; }
.facts { display: grid; grid-template-columns: 120px minmax(0, 1fr); gap: 6px 12px; }
.steps td { padding: 0 22px 0 0; font-size: 13px; } .steps td:first-child { color: var(--soft); } .failed { color: var(--bad); }
.foot { display: flex; align-items: center; gap: 6px; padding-top: 12px; border-top: 1px solid var(--line); } #more { margin-left: auto; }
@media (max-width: 860px) {
  body { padding: 16px 12px; } h1 { font-size: 26px; } .card { padding: 16px; }
  .story, .figures, .facts { grid-template-columns: minmax(0, 1fr); }
  .columns { grid-template-columns: 92px 1fr; } div.columns, .columns > :empty { display: none; }
  .columns > :nth-child(n + 3) { grid-column: 2; text-align: left; } .detail { padding-left: 8px; }
}
@media print { body { background: none; } #filters, #more { display: none; } details, .figures { break-inside: avoid; } }
`;
