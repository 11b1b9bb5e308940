
// The record: the rounds that the adviser has finished, kept in the browser and handed over as CSV.

const CSV_COLUMNS = ["seat", "field", "column", "taken", "hand", "dealer", "stake", "net"];
const ROUNDS_LISTED = 8;
const record = { rows: [], stored: true };

// Another tab may have added rounds, so storage is read again before every change.
function changeRecord(change) {
  const key = `oichokabu rounds ${lookups.rulesKey}`;
  if (record.stored) record.rows = stored("localStorage", key) ?? [];
  record.rows = change(record.rows);
  record.stored &&= store("localStorage", key, record.rows);
  showRecord();
}

// Without a row, the round is taken back.
function keepRound(id, row) {
  changeRecord((rows) => {
    const at = rows.findIndex((each) => each.id === id);
    rows.splice(at < 0 ? rows.length : at, 1, ...(row ? [{ id, ...row }] : []));
    return rows;
  });
}

function recordAsCsv() {
  const lines = record.rows.map((row, at) => [at + 1, ...CSV_COLUMNS.map((name) => row[name] ?? "")]);
  return [["round", ...CSV_COLUMNS], ...lines].map((cells) => `${cells.join(",")}\n`).join("");
}

function showRecord() {
  const { rows } = record;
  byId("kept").textContent = rows.length ? say("kept_count", { count: rows.length }) : words.kept_none;
  byId("not-stored").hidden = record.stored;
  byId("csv").hidden = true;
  byId("handed").textContent = "";
  for (const id of ["save", "copy", "forget"]) byId(id).disabled = !rows.length;
  const listed = rows.map((row, at) => ({ ...row, number: at + 1 })).slice(-ROUNDS_LISTED).reverse();
  byId("rounds").replaceChildren(...listed.map((row) => element(
    "div",
    { className: "round" },
    element("span", {}, say(row.seat === "dealer" ? "round_dealt" : "round_played", row)),
    element("button", { onclick: () => forget((each) => each.id === row.id) }, words.delete),
  )));
}

function forget(goes) {
  changeRecord((rows) => rows.filter((each) => !goes(each)));
  restartAdviser(); // or its next change would bring a deleted round back
}

function saveRecord() {
  changeRecord((rows) => rows);
  const href = URL.createObjectURL(new Blob([recordAsCsv()], { type: "text/csv" }));
  element("a", { href, download: "rounds.csv" }).click();
}

// The text is shown as well, since a page opened from a file may not use the clipboard.
async function copyRecord() {
  changeRecord((rows) => rows);
  Object.assign(byId("csv"), { hidden: false, value: recordAsCsv() }).select();
  try {
    await navigator.clipboard.writeText(byId("csv").value);
    byId("handed").textContent = words.copied;
  } catch {
    byId("handed").textContent = words.copy_by_hand;
  }
}

function startRecord() {
  byId("save").onclick = saveRecord;
  byId("copy").onclick = copyRecord;
  byId("forget").onclick = () => confirm(words.forget_sure) && forget(() => true);
  changeRecord((rows) => rows);
  byId("stake").value = record.rows.at(-1)?.stake || lookups.usualStake;
}
