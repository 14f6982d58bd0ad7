// Draws the scene that scene.py made and geometry.py arranged. The learner's text only ever
// goes in through textContent.

const ACTIONS = ["read", "write", "atomic"];
const VERBS = ["reads", "writes", "atomically updates"];
const [ROW, ELEMENT, SPAN, ACTION, PHASE, LINE] = [0, 1, 2, 3, 4, 5];
const PADDING = 6;

function add(parent, tag, className = "", text = "") {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  node.textContent = text;
  return node;
}

function draw(parent, tag, attributes, text = "") {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// A circle, a square or a diamond, stretched by `wide` for an access to several elements.
function shape(action, x, y, size, wide) {
  const r = (size * [0.75, 1.15, 1.27][action]) / 2;
  if (action === 0) return `M${x} ${y - r}h${wide}a${r} ${r} 0 0 1 0 ${2 * r}h${-wide}a${r} ${r} 0 0 1 0 ${-2 * r}`;
  if (action === 1) return `M${x - r} ${y - r}h${2 * r + wide}v${2 * r}h${-2 * r - wide}z`;
  return `M${x - r} ${y}l${r} ${-r}h${wide}l${r} ${r}l${-r} ${r}h${-wide}z`;
}

function rowY({ box, rows }, row) {
  return box.top + PADDING + ((row + 0.5) * (box.bottom - box.top - 2 * PADDING)) / rows.length;
}

class Panel {
  constructor(svg, scene, panel) {
    Object.assign(this, { scene, panel });
    this.cell = (panel.width - 2 * PADDING) / (panel.high - panel.low + 1);
    this.root = draw(svg, "g", { class: "xray-panel", "data-name": panel.name });
    this.drawFrame();
    // Reads lie on top: they are the smallest marks.
    this.layers = ["past", "now"].flatMap((when) =>
      [1, 2, 0].map((action) => ({
        when,
        action,
        path: draw(this.root, "path", { class: `xray-${ACTIONS[action]} xray-${when}` }),
      })),
    );
    this.drawRings();
  }

  x(element) {
    return this.panel.x + PADDING + (element - this.panel.low + 0.5) * this.cell;
  }

  drawFrame() {
    const { root, panel, scene } = this;
    const { top, bottom } = scene.box;
    const right = panel.x + panel.width;
    const band = (from, to, name) =>
      draw(root, "rect", { x: from, y: top, width: to - from, height: bottom - top, class: name });
    band(panel.x, right, "xray-frame");
    const title = draw(root, "text", { x: panel.x, y: top - 7 });
    draw(title, "tspan", { class: "xray-name" }, panel.name.slice(0, 24));
    draw(title, "tspan", { dx: 6 }, panel.width > 180 ? panel.space : panel.space.split(/[ ,]/)[0]);
    if (panel.low < 0) band(panel.x, this.x(-0.5), "xray-outside");
    if (panel.high >= panel.length) band(this.x(panel.length - 0.5), right, "xray-outside");
    const gaps = panel.gaps.map((gap) => `M${this.x(gap)} ${top}V${bottom}`).join("");
    draw(root, "path", { d: gaps, class: "xray-gaps", "stroke-width": Math.max(this.cell, 1) });
    const absent = scene.absent.map((row) => `M${panel.x} ${rowY(scene, row)}H${right}`).join("");
    const thickness = Math.max(rowY(scene, 1) - rowY(scene, 0), 1);
    draw(root, "path", { d: absent, class: "xray-gaps", "stroke-width": thickness });
    for (const tick of panel.ticks) {
      draw(root, "path", { d: `M${this.x(tick)} ${top}V${bottom + 3}`, class: "xray-grid" });
      draw(root, "text", { x: this.x(tick), y: bottom + 15, class: "xray-centred" }, tick);
    }
    draw(root, "text", { x: (panel.x + right) / 2, y: bottom + 30, class: "xray-centred" }, "index");
    for (let row = scene.groupSize; row < scene.rows.length; row += scene.groupSize) {
      const d = `M${panel.x} ${rowY(scene, row - 0.5)}H${right}`;
      draw(root, "path", { d, class: "xray-between" });
    }
  }

  drawRings() {
    const { rings, size } = this.panel;
    const centres = rings.map((ring) => [this.x(ring[ELEMENT]), rowY(this.scene, ring[ROW])]);
    if (rings.length > 1 && rings[0][ELEMENT] === rings[1][ELEMENT]) {
      draw(this.root, "path", { d: `M${centres[0]}L${centres[1]}`, class: "xray-link" });
    }
    this.rings = centres.map(([cx, cy]) =>
      draw(this.root, "circle", { cx, cy, r: size / 2 + 5.5, class: "xray-ring" }),
    );
  }

  // Returns the points that `chosen` accepts, which stand out from the rest.
  show(chosen) {
    const { points, rings, size } = this.panel;
    for (const { when, action, path } of this.layers) {
      const mine = points.filter((p) => p[ACTION] === action && chosen(p) === (when === "now"));
      const marks = mine.map((p) =>
        shape(action, this.x(p[ELEMENT]), rowY(this.scene, p[ROW]), size, (p[SPAN] - 1) * this.cell),
      );
      path.setAttribute("d", marks.join(""));
      path.dataset.count = mine.length;
    }
    rings.forEach((ring, i) => this.rings[i].classList.toggle("xray-past", !chosen(ring)));
    return (this.shown = points.filter(chosen));
  }

  // What the marks nearest to a place in the chart stand for.
  describe(x, y) {
    const distance = (p) => Math.hypot(this.x(p[ELEMENT]) - x, rowY(this.scene, p[ROW]) - y);
    const nearest = this.shown.reduce((least, p) => Math.min(least, distance(p)), 10);
    return this.shown
      .filter((p) => distance(p) === nearest)
      .map((p) => {
        const name = this.panel.names[p[ELEMENT]] ?? `${this.panel.name}[${p[ELEMENT]}]`;
        const more = p[SPAN] > 1 ? ` and the next ${p[SPAN] - 1}` : "";
        return `line ${p[LINE]}: work-item ${this.scene.rows[p[ROW]]} ${VERBS[p[ACTION]]} ${name}${more}`;
      });
  }
}

function drawChart(root, scene) {
  const { box, rows, groups } = scene;
  const holder = add(root, "div", "xray-chart");
  const viewBox = `0 0 ${box.width} ${box.height}`;
  const svg = draw(holder, "svg", { viewBox, role: "img", "aria-label": scene.alt });
  const upright = (x, y, turn, text) =>
    draw(svg, "text", { transform: `translate(${x} ${y}) rotate(${turn})`, class: "xray-centred" }, text);
  upright(14, (box.top + box.bottom) / 2, -90, "work-item");
  for (const row of scene.rowTicks) {
    draw(svg, "text", { x: box.left - 6, y: rowY(scene, row) + 4, "text-anchor": "end" }, rows[row]);
  }
  const last = scene.panels.at(-1);
  const size = Math.min(scene.groupSize, rows.length);
  (groups.length <= 4 ? groups : []).forEach((group, i) =>
    upright(last.x + last.width + 8, rowY(scene, (i + 0.5) * size), 90, `group ${group}`),
  );
  const panels = scene.panels.map((panel) => new Panel(svg, scene, panel));

  const tip = add(holder, "div", "xray-tip");
  svg.addEventListener("pointermove", (event) => {
    // A slide is scaled with a CSS transform, so work in fractions of the chart.
    const bounds = svg.getBoundingClientRect();
    const across = (event.clientX - bounds.left) / bounds.width;
    const down = (event.clientY - bounds.top) / bounds.height;
    const texts = panels.flatMap((panel) => panel.describe(across * box.width, down * box.height));
    tip.textContent = [...new Set(texts)].slice(0, 4).join("\n");
    tip.style.left = `${across * 100}%`;
    tip.style.top = `${down * 100}%`;
    tip.style.translate = `${-across * 100}% 16px`;
  });
  svg.addEventListener("pointerleave", () => (tip.textContent = ""));
  return panels;
}

function drawLegend(parent, { panels, absent }) {
  const entries = [
    ...ACTIONS.map((name, action) => [name, name, (p) => p.points.some((q) => q[ACTION] === action)]),
    ["fault", "fault", (p) => p.rings.length],
    ["wrong", "outside the array", (p) => p.low < 0 || p.high >= p.length],
    ["wrong", "miss the barrier", () => absent.length],
    ["wrong", "never written", (p) => p.gaps.length],
  ];
  for (const [key, name, used] of entries) {
    if (!panels.some(used)) continue;
    const entry = add(parent, "span", "xray-entry");
    add(entry, "i", `xray-key xray-key-${key}`);
    entry.append(name);
  }
}

function render({ model, el }) {
  const scene = model.get("scene");
  // The two extra classes keep a dollar sign in the source from starting a formula.
  const root = add(el, "div", "xray tex2jax_ignore mathjax_ignore");
  const head = add(root, "div", "xray-head");
  add(head, "strong", "", scene.title);
  add(head, "span", "xray-faint", scene.note);

  const clean = [{ kind: "clean", text: "No faults found.", phase: -1 }];
  for (const { kind, text, phase } of scene.verdicts.length ? scene.verdicts : clean) {
    const verdict = add(root, "div", "xray-verdict");
    verdict.dataset.kind = kind;
    add(verdict, "strong", "", kind);
    add(verdict, "span", "", text);
    verdict.addEventListener("click", () => choose(phase));
  }

  const panels = scene.panels.length ? drawChart(root, scene) : [];
  const controls = add(root, "div", "xray-controls");
  drawLegend(controls, scene);
  const timeline = add(controls, "label", "xray-timeline");
  timeline.hidden = scene.phases.length < 2 || !panels.length;
  const slider = add(timeline, "input");
  Object.assign(slider, { type: "range", min: -1, max: scene.phases.length - 1, step: 1 });
  slider.setAttribute("aria-label", "Barrier phase");
  slider.dataset.lmSuppressShortcuts = "true";
  const caption = add(timeline, "span", "xray-phase");
  slider.addEventListener("input", () => update());
  slider.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());

  const listing = add(root, "div", "xray-listing");
  const lines = scene.lines.map((line) => {
    const row = add(listing, "div", line.fault ? "xray-line xray-faulty" : "xray-line");
    add(row, "span", "xray-number", line.number);
    const keys = add(row, "span", "xray-keys");
    for (const action of line.actions) add(keys, "i", `xray-key xray-key-${ACTIONS[action]}`);
    add(row, "span", "xray-code", line.text);
    add(row, "span", "xray-faint", line.cost);
    row.addEventListener("pointerenter", () => line.actions.length && update(line.number));
    row.addEventListener("pointerleave", () => update());
    return row;
  });

  const counts = add(root, "div", "xray-counts");
  for (const [name, value] of scene.counts) {
    const count = add(counts, "div");
    add(count, "strong", "", value);
    add(count, "span", "xray-faint", name);
  }

  function update(onlyLine = 0) {
    const phase = Number(slider.value);
    const total = scene.phases.length;
    const chosen = (p) => (phase < 0 || p[PHASE] === phase) && (!onlyLine || p[LINE] === onlyLine);
    const active = new Set(panels.flatMap((panel) => panel.show(chosen)).map((p) => p[LINE]));
    lines.forEach((row, i) =>
      row.classList.toggle("xray-idle", phase >= 0 && !active.has(scene.lines[i].number)),
    );
    caption.textContent =
      phase < 0
        ? `${total} barrier phases, drawn together: drag to see one`
        : `phase ${phase + 1} of ${total}: ${scene.phases[phase]}`;
    slider.setAttribute("aria-valuetext", caption.textContent);
  }

  function choose(phase) {
    slider.value = scene.phases.length > 1 ? phase : -1;
    update();
  }

  choose(scene.phase);
}

export default { render };
