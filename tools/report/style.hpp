#pragma once

#include <string_view>

namespace lemmacheck::detail {

constexpr std::string_view report_style = R"css(
:root { color-scheme: light; }
body { margin: 0 auto; padding: 1rem 1rem 4rem; max-width: 70rem; background: #fff; color: #1f2328;
       font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .5rem 0; color: #57606a; font-size: 1rem; }
h2 { margin: 2rem 0 .4rem; font-size: 1.4rem; line-height: 1.25; }
h1 + h2 { margin-top: 0; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .45rem 0; }
a { color: #0757ba; }
code, pre { font: .84rem/1.4 ui-monospace, monospace; }
pre { margin: 0; white-space: pre-wrap; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; margin: .7rem 0; }
.quiet, td code, dt { color: #57606a; }
ul { margin: .45rem 0; padding-left: 1.3rem; }
details { margin: .5rem 0; }
summary { color: #57606a; cursor: pointer; }
summary h2 { display: inline; color: #1f2328; font-size: 1.1rem; }
.conclusion { margin: .9rem 0; padding: .6rem .9rem; border-left: 4px solid #0969da;
              background: #ddf4ff; font-size: 1.1rem; }
.alarm { padding: .5rem .8rem; border-left: 4px solid #cf222e; background: #ffebe9; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: .35rem .5rem; border-bottom: 1px solid #d8dee4; text-align: left;
         vertical-align: top; overflow-wrap: normal; }
thead th { position: sticky; top: 0; background: #fff; }
tbody th { background: #f1f3f5; }
td.claim, tbody th { overflow-wrap: anywhere; }
td.claim { width: 50%; }
td code, td .quiet { display: block; font-size: .8rem; }
.findings td.claim { width: 62%; }
.findings .repair { display: block; }
.findings .repair::before { content: "Repair: "; color: #57606a; }
.badge { padding: .05rem .45rem; border-radius: .3rem; font-weight: 600; background: #eaeef2;
         color: inherit; white-space: nowrap; }
.holds { color: #116329; background: #dafbe1; }
.fault, .severity-unproved, .severity-proof { color: #953800; background: #fff1e5; }
.severity-statement { color: #fff; background: #953800; }
.unexpected { color: #fff; background: #cf222e; }

article { margin: 1rem 0; padding: .8rem 1rem; border: 1px solid #d8dee4; border-radius: .4rem; }
.finding { margin-top: 1.6rem; padding-top: 1rem; border-top: 1px solid #d8dee4; }
.finding h3 { font-size: 1.1rem; }
article:target, tr:target { outline: 2px solid #0969da; }
tr { scroll-margin-top: 2.5rem; }
.failure { margin: .5rem 0; padding: .5rem .7rem; background: #f6f8fa; }
.command { padding: .5rem .7rem; background: #f6f8fa; white-space: pre; overflow-x: auto;
           user-select: all; }
.values { display: flex; flex-wrap: wrap; gap: .5rem 2rem; align-items: flex-start; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .25rem 1rem; margin: .3rem 0;
     flex: 1 1 20rem; align-items: baseline; }
dd { margin: 0; }
.graph { flex: 1 1 14rem; min-width: 0; }
sub, sup { line-height: 0; }
.trace h4 { margin: 1.2rem 0 0; }
.trace p { margin: .7rem 0 .2rem; }
.trace div { overflow-x: auto; }
.trace table { display: table; width: auto; font: .8rem/1.3 ui-monospace, monospace; }
.trace tbody { display: table-row-group; }
.trace tr { display: table-row; }
.trace th, .trace td, .trace td:empty { display: table-cell; width: auto; padding: .2rem .5rem;
                                        border: 1px solid #d8dee4; overflow-wrap: normal; }
.trace th { white-space: nowrap; }
.trace .failed th { color: #fff; background: #cf222e; }
figure { margin: 1rem 0 2rem; }
svg { max-width: 100%; height: auto; }

@media (max-width: 46rem) {
  thead { display: none; }
  table, tbody, th, td { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: .15rem .7rem; padding: .45rem 0;
       border-bottom: 1px solid #d8dee4; }
  th, td { border: 0; }
  td { padding: 0; overflow-wrap: anywhere; }
  tbody th, td.claim, .findings td.claim { width: 100%; }
  td.claim { order: -1; }
  td:empty { display: none; }
  td:not(.claim) .quiet { display: inline; margin-left: .2rem; font-size: inherit; }
  td.seed::before { content: "seed "; }
  article { padding: .6rem; }
}
@media print {
  nav { display: none; }
  tr, article, figure { break-inside: avoid; }
  .command { white-space: pre-wrap; }
}
)css";

}  // namespace lemmacheck::detail
