// A JupyterLab extension that needs no build: it speaks the module-federation protocol itself.
(() => {
  const C = "text/x-csrc", WGSL = "text/x-rustsrc"; // WGSL reads much like Rust
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  let shared, languages;

  async function load(name) {
    const [entry] = Object.values(shared[name]);
    return (await entry.get())();
  }

  /** The language of a cell, or null for Python. */
  function languageOf(source) {
    const magic = /^%%(opencl|glsl|cuda|wgsl|check)\b/.exec(source)?.[1];
    if (!magic || (magic === "check" && /^(def|import|from) /m.test(source))) return null;
    return magic === "wgsl" || /^@compute/m.test(source) ? WGSL : C;
  }

  function colour(cell, notebook) {
    const update = () => {
      const wanted = languageOf(cell.sharedModel.getSource());
      if (wanted) cell.mimeType = wanted;
      else if ([C, WGSL].includes(cell.mimeType)) cell.mimeType = notebook.codeMimetype;
    };
    // An editor takes whichever language loads last, so let the cell's present one load first.
    const later = () => languages.getLanguage(cell.mimeType).then(() => setTimeout(update));
    cell.contentChanged.connect(update);
    cell.mimeTypeChanged.connect(later);
    later();
  }

  /** Give pictures their alt text, and put its still in the place of a widget with no kernel. */
  function mendOutputs(cell) {
    cell.outputArea?.widgets.forEach((output, index) => {
      const { data, metadata } = cell.model.outputs.get(index) ?? {};
      const type = ["image/png", "image/jpeg"].find((mime) => data?.[mime]);
      if (!type) return;
      const place = output.node.querySelector(".jp-OutputArea-output");
      if (data[WIDGET] && place?.textContent.startsWith("Error displaying widget")) {
        const still = Object.assign(new Image(), { src: `data:${type};base64,${data[type]}` });
        still.style.maxWidth = "100%";
        if (metadata[type]?.width) still.width = metadata[type].width;
        const note = document.createElement("div");
        note.textContent = "A saved still. Run the cell to bring it to life.";
        place.replaceChildren(still, note);
      }
      const image = place?.querySelector(":scope > img");
      if (image && metadata[type]?.alt) image.alt = metadata[type].alt;
    });
  }

  function watch(notebook) {
    const coloured = new WeakSet();
    let due = false;
    const sweep = () => {
      due = false;
      if (notebook.isDisposed) return;
      for (const cell of notebook.widgets) {
        if (cell.model.type !== "code") continue;
        if (!coloured.has(cell.model)) colour(cell.model, notebook);
        coloured.add(cell.model);
        mendOutputs(cell);
      }
    };
    const schedule = (changes) => {
      if (due || changes.every((change) => change.target.closest?.(".gpu-view"))) return;
      due = true;
      setTimeout(sweep, 100);
    };
    new MutationObserver(schedule).observe(notebook.node, { childList: true, subtree: true });
    sweep();
  }

  /** JupyterLab takes .cl for Common Lisp. */
  function claimFiles() {
    const lisp = languages.findByName("Common Lisp");
    if (lisp) lisp.extensions = lisp.extensions.filter((extension) => extension !== "cl");
    languages.findByName("C")?.extensions.push("cl", "comp", "vert", "frag", "glsl", "cu");
  }

  async function plugin() {
    const { INotebookTracker, NotebookActions } = await load("@jupyterlab/notebook");
    const { IEditorLanguageRegistry } = await load("@jupyterlab/codemirror");
    return {
      id: "gpucourse-lab:plugin",
      autoStart: true,
      requires: [INotebookTracker, IEditorLanguageRegistry],
      activate(_app, notebooks, registry) {
        languages = registry;
        claimFiles();
        // Running a Markdown cell unfolds it, and speaker notes give the predictions away.
        NotebookActions.executed.connect((_, { cell }) => {
          if (cell.model.getMetadata("slideshow")?.slide_type === "notes") cell.inputHidden = true;
        });
        notebooks.forEach((panel) => watch(panel.content));
        notebooks.widgetAdded.connect((_, panel) => watch(panel.content));
      },
    };
  }

  (window._JUPYTERLAB ??= {})["gpucourse-lab"] = {
    init: (scope) => void (shared = scope),
    get: async () => {
      const module = { __esModule: true, default: await plugin() };
      return () => module;
    },
  };
})();
