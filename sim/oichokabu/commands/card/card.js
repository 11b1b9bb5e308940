// What the adviser, the drill and the record share. They know no rule of the game: every value is looked up.
"use strict";

const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const say = (key, values) => words[key].replace(/{(\w+)}/g, (_, name) => values[name]);
const rounded = (value) => Math.round(1000 * value) / 1000;
const percent = (value) => `${value < 0 ? "−" : "+"}${Math.abs(100 * rounded(value)).toFixed(1)}%`;
let lookups;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function press(name, value) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.setAttribute("aria-pressed", button.dataset[name] === value);
  }
}

function onTap(name, action) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) {
    button.onclick = () => action(button.dataset[name]);
  }
}

// Some browsers give a local file no storage. What is kept then lasts as long as the page.

function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Looking up

// The first axis runs fastest. An axis of length 1 is one that the table does not look at.
function place(table, index) {
  return table.shape.reduceRight((at, size, axis) => at * size + (size > 1 ? index[axis] : 0), 0);
}

function beside(field, column) {
  const others = field.filter((_, at) => at !== column).sort((a, b) => a - b);
  return lookups.otherFields.indexOf(others.join(" "));
}

function columnOptions({ field, open: [open] }, taken = []) {
  const { bet } = lookups;
  const values = field.map((card, at) => bet.values[place(bet, [beside(field, at), open - 1, card - 1])]);
  if (values.includes(null)) return [];
  const most = Math.max(...values.filter((_, at) => !taken.includes(at)));
  return field.map((card, at) => ({
    action: `column:${at + 1}`,
    name: card,
    value: values[at] / bet.scale,
    best: values[at] === most && !taken.includes(at),
  }));
}

function choiceOptions(table, index) {
  const at = place(table, index);
  const pair = 10 * index.at(-2) + index.at(-1);
  return ["stand", "draw"].filter((action) => table[action][at] !== null).map((action) => ({
    action,
    name: words[action === "stand" && table.flees[pair] ? "flee" : action],
    value: table[action][at] / table.scale,
    best: table.drawGains[at] !== (action === "stand" ? 1 : -1),
    hand: table.hands[pair],
  }));
}

function playerOptions({ field, open: [open], second: [second] }, column) {
  return choiceOptions(lookups.player, [beside(field, column), open - 1, field[column] - 1, second - 1]);
}

function dealerOptions({ backed: [backed], shown: [shown], third: [third], own: [first, second] }) {
  return choiceOptions(lookups.dealer, [0, shown - 1, backed - 1, third, first - 1, second - 1]);
}

// Showing

// How many cards each group has, in the order that they are tapped.
function groupsOf(side) {
  return side === "dealer"
    ? { backed: 1, shown: +(lookups.dealer.shape[1] > 1), third: 1, own: 2 }
    : { field: lookups.columns, open: +(lookups.bet.shape[1] > 1), second: 1 };
}

function grouped(groups, cards) {
  const left = [...cards];
  return Object.fromEntries(Object.entries(groups).map(([name, size]) => [name, left.splice(0, size)]));
}

function showCards(where, groups, cards, inTurn = true) {
  let at = 0;
  const slot = () => {
    const card = cards[at];
    const className = card !== undefined ? "" : inTurn && at === cards.length ? "empty wanted" : "empty";
    at += 1;
    return element("span", { className }, card || "–");
  };
  where.replaceChildren(...Object.entries(groups).filter(([, size]) => size).map(([name, size]) => (
    element("div", {}, element("small", {}, words[name]), ...Array.from({ length: size }, slot))
  )));
}

function optionRow(options, { priced = true, chosen, onChoice }) {
  return element("div", { className: "options" }, ...options.map((option, at) => {
    const button = element(
      "button",
      { className: priced && option.best ? "best" : "", disabled: !onChoice, onclick: () => onChoice(at) },
      element("b", {}, option.name),
      priced ? percent(option.value) : "",
    );
    button.dataset.action = option.action;
    if (at === chosen) button.setAttribute("aria-pressed", true);
    return button;
  }));
}

// A hand, such as 8-8, is not broken at its hyphen.
function line(text, className = "") {
  const parts = text.split(/(\d+(?:-\d+)+)/);
  return element("p", { className }, ...parts.map((each, at) => (at % 2 ? element("span", { className: "hand" }, each) : each)));
}

// Starting

function showTab(tab) {
  press("tab", tab);
  store("sessionStorage", `oichokabu tab ${location.pathname}`, tab);
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== tab;
}

async function start() {
  if (!window.DecompressionStream) {
    byId("no-script").textContent = words.too_old;
    return;
  }
  const packed = Uint8Array.from(atob(byId("lookups").textContent), (each) => each.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  lookups = await new Response(unpacked).json();
  onTap("tab", showTab);
  startRecord();
  startAdviser();
  startDrill();
  showTab(stored("sessionStorage", `oichokabu tab ${location.pathname}`) ?? "sheet");
  byId("tabs").hidden = false;
  byId("no-script").hidden = true;
}

start();
