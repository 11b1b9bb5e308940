// The adviser: it prices the choice for the cards that are tapped.

// Each change makes a new state, so that Undo can go back through any of them.
let adviser;
const earlier = [];
const MOST_KEPT_TO_UNDO = 100;
// The hand is kept for this tab alone, through a reload.
const handKey = () => `oichokabu hand ${lookups.rulesKey}`;

// The cards that follow the choice, and finish a round for the record.
function lastGroupsOf(side) {
  const { shown, open } = { ...groupsOf("dealer"), ...groupsOf("player") };
  return side === "dealer" ? { my_third: 1, hidden: 1 - shown } : { my_third: 1, dealers: 2 - open, dealers_third: 1 };
}

function columnAdvice(table) {
  const options = columnOptions(table, adviser.taken);
  if (!options.length) return [];
  const best = options.findIndex((each) => each.best);
  adviser.column ??= best;
  if (table.second.length) return choiceAdvice(playerOptions(table, adviser.column));
  const onChoice = (column) => changeAdviser({ column, taken: adviser.taken.filter((each) => each !== column) });
  return [
    line(say("back", { card: table.field[best], column: best + 1 }), "verdict"),
    optionRow(options, { chosen: adviser.column, onChoice }),
    line(words[options[best].value < 0 ? "all_lose" : "now_second"], "note"),
  ];
}

function choiceAdvice(options) {
  if (!options.length) return [];
  const best = options.filter((each) => each.best);
  const notes = [options[0].hand, ...(options.length < 2 ? [words.forced] : [])];
  return [
    line(best.length > 1 ? words.either : best[0].name, "verdict"),
    optionRow(options, {}),
    ...notes.map((each) => line(each, "note")),
  ];
}

function finishedRow(table) {
  const spaced = (...cards) => cards.flat().filter(Boolean).join(" ");
  const money = { stake: byId("stake").value, net: adviser.net };
  if (adviser.side === "dealer") {
    const hand = spaced(table.backed, table.shown, table.hidden, table.third);
    return { seat: "dealer", hand, dealer: spaced(table.own, table.my_third), ...money };
  }
  return {
    seat: "you",
    field: spaced(table.field),
    column: adviser.column + 1,
    taken: spaced(adviser.taken.map((each) => each + 1).sort()),
    hand: spaced(table.field[adviser.column], table.second, table.my_third),
    dealer: spaced(table.open, table.dealers, table.dealers_third),
    ...money,
  };
}

function mayFlee(table) {
  const { side, column } = adviser;
  const [first, second] = side === "dealer" ? table.own : [table.field[column], ...table.second];
  return lookups[side].flees[10 * (first - 1) + second - 1];
}

function showAdviser() {
  const { side, taps, taken, id } = adviser;
  const [first, last] = [groupsOf(side), lastGroupsOf(side)];
  const groups = { ...first, ...last };
  const cards = [...(side === "player" ? lookups.fixedField : []), ...taps];
  const table = grouped(groups, cards);
  const wanted = Object.keys(groups).find((name) => table[name].length < groups[name]);
  const chosen = !(wanted in first);
  const tooEarly = !chosen && wanted !== "second";
  if (tooEarly) adviser.column = undefined;
  const advice = tooEarly ? [line(words[`tap_${wanted}`])]
    : side === "dealer" ? choiceAdvice(dealerOptions(table))
    : columnAdvice(table);
  const tooMany = cards.some((card) => card && cards.filter((each) => each === card).length > lookups.copies);
  const possible = advice.length && !tooMany;
  adviser.done = !wanted;
  keepRound(id, possible && adviser.done && finishedRow(table));
  const number = record.rows.findIndex((each) => each.id === id) + 1;

  const stake = byId("stake").value;
  store("sessionStorage", handKey(), { adviser, earlier: earlier.slice(-MOST_KEPT_TO_UNDO), stake });

  press("side", side);
  const before = Object.values(first).reduce((sum, size) => sum + size);
  showCards(byId("table"), first, cards);
  showCards(byId("last"), last, cards.slice(before), chosen);
  byId("advice").replaceChildren(...(possible ? advice : [line(words.impossible)]));
  byId("finish").textContent = number ? say("kept", { number }) : possible && chosen ? words[`tap_${wanted}`] : "";
  const stood = document.querySelector('[data-card="0"]');
  stood.disabled = !wanted?.endsWith("third");
  stood.textContent = words[wanted === "my_third" ? (mayFlee(table) ? "i_fled" : "i_stood") : side === "dealer" ? "stood" : "dealer_stood"];
  byId("net").value = adviser.net;
  byId("taken").hidden = side === "dealer" || lookups.sharedColumns;
  for (const button of byId("taken").querySelectorAll("button")) {
    const at = +button.dataset.taken;
    button.setAttribute("aria-pressed", taken.includes(at));
    // One column must stay free, and so must the one whose hand he holds.
    button.disabled = !taken.includes(at) && (chosen ? at === adviser.column : taken.length + 1 === lookups.columns);
  }
  const partial = lookups.player.shape[0] < lookups.bet.shape[0];
  byId("basis").textContent = words[`basis_${side === "player" && partial ? "hand" : side}`];
}

function changeAdviser(changes) {
  earlier.push(adviser);
  adviser = { ...adviser, ...changes };
  showAdviser();
}

const freshHand = () => ({ taps: [], taken: [], column: undefined, net: "", id: `${Date.now()} ${Math.random()}` });

function restartAdviser() {
  adviser = { side: adviser?.side ?? "player", ...freshHand() };
  earlier.length = 0;
  showAdviser();
}

function toggleTaken(column) {
  const { taken, taps } = adviser;
  const others = taken.filter((each) => each !== column);
  const { field, open } = groupsOf("player");
  const backed = lookups.fixedField.length + taps.length > field + open ? adviser.column : undefined;
  changeAdviser({ taken: others.length < taken.length ? others : [...taken, column], column: backed });
}

function startAdviser() {
  onTap("side", (side) => side !== adviser.side && changeAdviser({ side, ...freshHand() }));
  // Once a round is finished, the next card starts another.
  onTap("card", (card) => changeAdviser(adviser.done ? { ...freshHand(), taps: [+card] } : { taps: [...adviser.taps, +card] }));
  onTap("taken", (column) => toggleTaken(+column));
  byId("undo").onclick = () => {
    adviser = earlier.pop() ?? adviser;
    showAdviser();
  };
  byId("clear").onclick = () => changeAdviser(freshHand());
  byId("stake").onchange = showAdviser;
  byId("net").onchange = () => changeAdviser({ net: byId("net").value });
  const kept = stored("sessionStorage", handKey());
  if (!kept) return restartAdviser();
  adviser = kept.adviser;
  earlier.push(...kept.earlier);
  byId("stake").value = kept.stake;
  showAdviser();
}
