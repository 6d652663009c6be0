/* global STAGES, add, byId, readData, recall, remember */

/**
 * @typedef {{skip: string, length: string}} Part The moves before those shown, and in the whole solution.
 * @typedef {{goal: string | null, stage: Stage, part?: Part, moves: string[], sayings: (string | null)[], states: string[], entries: string[] | null, stepName: string}} SolutionData
 */

/**
 * Gives keys to the player, unless the reader is typing, or came to a control with the Tab key.
 * @param {Record<string, () => void>} actions
 */
function listenToKeys(actions) {
  let hasTabbed = false;
  document.addEventListener("pointerdown", () => (hasTabbed = false));
  document.addEventListener("keydown", (event) => {
    hasTabbed ||= event.key === "Tab";
    const control = /** @type {HTMLElement} */ (event.target);
    const wantsKey = control.matches("select") || (event.key === " " && control.matches("button, summary"));
    const isTaken = control.id === "number" || (hasTabbed && wantsKey);
    if (!Object.hasOwn(actions, event.key) || isTaken || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    // Some browsers press a focused button when the space bar comes up, whatever happened before.
    if (!hasTabbed) control.blur();
    actions[event.key]();
  });
}

/**
 * @param {SolutionData} data
 * @param {Part} part
 * @param {Show} draw
 */
function runPlayer({ moves, sayings, stepName }, part, draw) {
  const slider = /** @type {HTMLInputElement} */ (byId("slider"));
  const number = /** @type {HTMLInputElement} */ (byId("number"));
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  const list = byId("moves");
  const [skip, length] = [BigInt(part.skip), BigInt(part.length)];
  const chips = moves.map((move) => add(list, "button", "", move));
  let step = 0;
  let timer = 0;

  /** @param {number} wanted */
  function show(wanted) {
    chips[step - 1]?.classList.remove("current");
    step = Math.max(0, Math.min(moves.length, wanted));
    const place = skip + BigInt(step);
    const words = draw(step) ?? sayings[step - 1] ?? moves[step - 1];
    const action = step > 0 ? words : place === 0n ? "Start" : `After ${stepName} ${place}`;
    byId("action").textContent = place === length ? `${action} — goal reached` : action;
    byId("action").classList.toggle("reached", place === length);
    slider.value = String(step);
    number.value = String(place);
    chips[step - 1]?.classList.add("current");
    const { offsetLeft = 0, offsetTop = 0, offsetWidth = 0, offsetHeight = 0 } = chips[step - 1] ?? {};
    list.scrollTo(offsetLeft - (list.clientWidth - offsetWidth) / 2, offsetTop - (list.clientHeight - offsetHeight) / 2);
  }

  /** @param {number} wanted */
  function go(wanted) {
    show(wanted);
    remember("move", number.value);
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    byId("play").textContent = "Play";
  }

  function play() {
    pause();
    document.documentElement.style.setProperty("--pace", `${Number(speed.value) / 2}ms`);
    byId("play").textContent = "Pause";
    const advance = () => {
      go(step + 1);
      if (step === moves.length) pause();
    };
    timer = setInterval(advance, Number(speed.value));
    if (step === moves.length) go(0);
    else advance();
  }

  /** @param {number} wanted */
  function jump(wanted) {
    pause();
    go(wanted);
  }

  /** The step of a move's number in the whole solution, if the text is one. */
  const stepOf = (/** @type {string} */ text) => (/^\s*\d+\s*$/.test(text) ? Number(BigInt(text) - skip) : undefined);

  /** @type {[string, string, () => void][]} */
  const controls = [
    ["first", "Home", () => jump(0)],
    ["previous", "ArrowLeft", () => jump(step - 1)],
    ["play", " ", () => (timer ? pause() : play())],
    ["next", "ArrowRight", () => jump(step + 1)],
    ["last", "End", () => jump(moves.length)],
  ];
  for (const [id, , action] of controls) byId(id).addEventListener("click", action);
  listenToKeys(Object.fromEntries(controls.map(([, key, action]) => [key, action])));
  chips.forEach((chip, index) => {
    chip.tabIndex = -1;
    chip.dataset.number = String(skip + BigInt(index + 1));
    chip.addEventListener("click", () => jump(index + 1));
  });
  slider.max = String(moves.length);
  slider.addEventListener("input", () => jump(Number(slider.value)));
  speed.addEventListener("change", () => timer && play());
  number.style.setProperty("--digits", String(part.length.length));
  number.addEventListener("focus", () => {
    pause();
    number.select();
  });
  number.addEventListener("change", () => jump(stepOf(number.value) ?? step));
  number.addEventListener("keydown", (event) => event.key === "Enter" && number.blur());
  byId("step-name").textContent = stepName.replace(/^./u, (letter) => letter.toUpperCase());
  byId("total").textContent = `of ${length}`;
  if (BigInt(moves.length) < length) {
    const shown = moves.length ? `moves ${skip + 1n} to ${skip + BigInt(moves.length)}` : `the state after move ${skip}`;
    byId("partial").textContent = `Only part of the solution: ${shown}`;
  }
  recall("move", (text) => show(stepOf(text) ?? 0));
}

/** @param {SolutionData} data */
function openPage(data) {
  const { goal, stage, part, states, entries } = data;
  const root = Object.assign(byId("stage"), { className: stage.kind });
  const drawStage = STAGES[stage.kind](root, stage, states);
  /** @type {Show} */
  const draw = (step) => {
    root.ariaLabel = byId("state").textContent = (entries ?? states)[step];
    return drawStage(step);
  };
  if (goal) byId("goal").title = byId("goal").textContent = `Goal: ${goal}`;
  if (part) return runPlayer(data, part, draw);
  for (const id of ["panel", "keys"]) byId(id).hidden = true;
  byId("replay").className = "still";
  draw(0);
}

openPage(/** @type {SolutionData} */ (readData()));
