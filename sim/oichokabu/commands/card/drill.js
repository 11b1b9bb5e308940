// The drill: it asks for a choice, prices a mistake and keeps the score.

const NO_SCORE = { asked: 0, right: 0, lost: 0 };
const drill = { kind: undefined, score: NO_SCORE };

// Another tab may have added to it, so storage is read again before every change.
function changeScore(change) {
  const key = `oichokabu score ${lookups.rulesKey} ${lookups.opponentsKey}`;
  // Cards of version 0.1.0 kept it under their title.
  const kept = stored("localStorage", key) ?? stored("localStorage", `oichokabu ${document.title}`);
  drill.score = change(kept ?? drill.score);
  store("localStorage", key, drill.score);
  const { asked, right, lost } = drill.score;
  byId("score").textContent = asked ? say("score", { asked, right, lost: (100 * lost).toFixed(1) }) : "";
}

function marking(options, chosen, rule) {
  const right = options[chosen].best;
  // From the prices as they are shown, so that the score adds up by hand.
  const prices = options.map((each) => rounded(each.value));
  const cost = right ? 0 : Math.max(...prices) - prices[chosen];
  const ruled = options.find((each) => each.action === rule);
  const lines = [
    line(words[right ? "right" : "wrong"], `verdict ${right ? "right" : "wrong"}`),
    ...(right ? [] : [line(say("cost", { cost: (100 * cost).toFixed(1) }))]),
    ...(ruled && !ruled.best ? [line(say("exception", { choice: ruled.name }), "note")] : []),
  ];
  return { right, cost, lines };
}

function ask(kind) {
  drill.kind = kind;
  const questions = lookups.questions[kind];
  const { cards, rule } = questions[Math.floor(Math.random() * questions.length)];
  const groups = { ...groupsOf(kind), ...(kind === "column" && { second: 0 }) };
  const table = grouped(groups, cards);
  const options = kind === "column" ? columnOptions(table)
    : kind === "player" ? playerOptions(table, table.field.indexOf(cards.at(-1)))
    : dealerOptions(table);
  const asked = line(say(`ask_${kind}`, { hand: options[0].hand, card: cards.at(-1) }));
  const onChoice = (chosen) => {
    const { right, cost, lines } = marking(options, chosen, rule);
    byId("question").replaceChildren(asked, optionRow(options, { chosen }), ...lines);
    byId("next").disabled = false;
    changeScore((score) => ({ asked: score.asked + 1, right: score.right + right, lost: score.lost + cost }));
  };
  press("kind", kind);
  showCards(byId("dealt"), groups, cards);
  byId("question").replaceChildren(asked, optionRow(options, { priced: false, onChoice }));
  byId("next").disabled = true;
}

function startDrill() {
  const kinds = Object.keys(lookups.questions).filter((kind) => lookups.questions[kind].length);
  for (const button of byId("kinds").children) button.hidden = !kinds.includes(button.dataset.kind);
  document.querySelector('[data-tab="drill"]').hidden = !kinds.length;
  onTap("kind", ask);
  byId("next").onclick = () => ask(drill.kind);
  byId("reset").onclick = () => changeScore(() => NO_SCORE);
  changeScore((score) => score);
  if (kinds.length) ask(kinds[0]);
}
