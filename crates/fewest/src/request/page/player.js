/* global STAGES, add, byId, readData */

/** @typedef {{stage: Stage, skip: string, length: string, moves: string[], states: string[]}} SolutionData */

/** @param {SolutionData} data */
function runPlayer({ stage, skip, length, moves, states }) {
  const slider = /** @type {HTMLInputElement} */ (byId("slider"));
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  const list = byId("moves");
  const chips = moves.map((move) => add(list, "button", "", move));
  const draw = STAGES[stage.kind](Object.assign(byId("stage"), { className: stage.kind }), stage, states[0]);
  let step = 0;
  let timer = 0;

  /** @param {number} wanted */
  function show(wanted) {
    chips[step - 1]?.classList.remove("current");
    step = Math.max(0, Math.min(moves.length, wanted));
    draw(states[step], states[Math.max(0, step - 1)]);
    const number = BigInt(skip) + BigInt(step);
    byId("position").textContent = number === 0n ? "Start" : `Move ${number} of ${length}${step ? `: ${moves[step - 1]}` : ""}`;
    byId("stage").ariaLabel = byId("state").textContent = states[step];
    slider.value = String(step);
    chips[step - 1]?.classList.add("current");
    list.scrollTop = (chips[step - 1]?.offsetTop ?? 0) - list.clientHeight / 3;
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
      show(step + 1);
      if (step === moves.length) pause();
    };
    timer = setInterval(advance, Number(speed.value));
    if (step === moves.length) show(0);
    else advance();
  }

  /** @param {number} wanted */
  function jump(wanted) {
    pause();
    show(wanted);
  }

  /** @type {[string, string, () => void][]} */
  const controls = [
    ["first", "Home", () => jump(0)],
    ["previous", "ArrowLeft", () => jump(step - 1)],
    ["play", " ", () => (timer ? pause() : play())],
    ["next", "ArrowRight", () => jump(step + 1)],
    ["last", "End", () => jump(moves.length)],
  ];
  for (const [id, , action] of controls) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const action = controls.find(([, key]) => key === event.key)?.[2];
    // A focused button or menu has its own use for the space bar.
    const isTaken = event.target === speed || (event.key === " " && event.target instanceof HTMLButtonElement);
    if (action && !isTaken && !event.altKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  });
  chips.forEach((chip, index) => Object.assign(chip, { tabIndex: -1 }).addEventListener("click", () => jump(index + 1)));
  slider.max = String(moves.length);
  slider.addEventListener("input", () => jump(Number(slider.value)));
  speed.addEventListener("change", () => timer && play());
  show(0);
}

runPlayer(/** @type {SolutionData} */ (readData()));
