// The browser's half of live_view.py: give a view input, and time the frames that it paints.
async ({ node, kind, seconds, trials }) => {
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  // A frame counts once the browser is about to show it.
  const shown = () => new Promise(requestAnimationFrame);
  let turn = 0;

  const drivers = {
    live() {
      const canvas = node.querySelector("canvas");
      return {
        target: node,
        event: "painted",
        // In and out by turns, so that the picture stays the first view.
        input() {
          const box = canvas.getBoundingClientRect();
          const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
          canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: ++turn % 2 ? -2 : 2, ...at }));
        },
      };
    },
    image() {
      const handle = node.querySelector(".noUi-handle");
      return {
        target: node.querySelector("img"),
        event: "load",
        input() {
          turn++;
          handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        },
      };
    },
  };
  const { target, event, input } = drivers[kind]();
  let painted = [];
  target.addEventListener(event, () => painted.push(performance.now()));

  async function rest(ms) {
    do await sleep(ms);
    while (performance.now() - (painted.at(-1) ?? 0) < ms);
  }

  const delays = [];
  for (let trial = 0; trial < trials; trial++) {
    await rest(400); // past the sharp frame that follows every movement
    const next = new Promise((done) => target.addEventListener(event, done, { once: true }));
    const start = performance.now();
    input();
    await next;
    await shown();
    delays.push(performance.now() - start);
  }

  await rest(400);
  painted = [];
  const start = performance.now();
  const mouse = setInterval(input, 1000 / 60);
  await sleep(seconds * 1000);
  clearInterval(mouse);
  const stop = performance.now();
  const rate = (painted.length * 1000) / (stop - start);
  await rest(1000);
  return { rate, delays, catchUp: Math.max(0, painted.at(-1) - stop) };
}
