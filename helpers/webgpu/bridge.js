// Answers Python's requests. It has no view, so it works whatever is scrolled into sight.

const PART_BYTES = 4 << 20; // Jupyter's server hangs up on a message of more than 10 MiB

function numbersOf(limits) {
  const found = {};
  for (const name in limits) if (typeof limits[name] === "number") found[name] = limits[name];
  return found;
}

const HANDLERS = {
  async hello() {},
  async adapter() {
    const { adapter, device } = await gpu();
    const { vendor, architecture, description } = adapter.info ?? {};
    const name = description || `${vendor ?? ""} ${architecture ?? ""}`.trim() || "an unnamed adapter";
    const features = [...adapter.features].sort();
    const [limits, granted] = [adapter.limits, device.limits].map(numbersOf);
    return { value: { name, features, limits, granted } };
  },
  async compile({ shader }) {
    await pipelineOf(shader);
  },
  async dispatch({ shader, groups }, contents) {
    return { buffers: await dispatch(shader, groups, contents) };
  },
  async frame({ painter, size, values }) {
    return { buffers: [(await drawFrame(painter, size, values)).data.buffer] };
  },
};

function initialize({ model }) {
  const page = Math.random().toString(36).slice(2); // a kernel can be open in several tabs
  model.on("msg:custom", async (request, contents) => {
    if (request.page && request.page !== page) return;
    const send = (content, buffers = []) => model.send({ id: request.id, ...content }, undefined, buffers);
    try {
      const { value, buffers = [] } = (await HANDLERS[request.do](request, contents)) ?? {};
      for (const buffer of buffers) {
        for (let start = 0; start < buffer.byteLength; start += PART_BYTES) {
          send({ part: true }, [buffer.slice(start, start + PART_BYTES)]);
        }
      }
      send({ page, value });
    } catch ({ kind = "call", message, details }) {
      send({ error: { kind, message, ...details } });
    }
  });
}

export default { initialize };
