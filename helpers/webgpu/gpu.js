// Every WebGPU call of the course. This text is put before bridge.js and before view.js.

/** A failure that Python turns into an exception of this `kind`. */
class Refusal extends Error {
  constructor(kind, message, details = {}) {
    super(message);
    Object.assign(this, { kind, details });
  }
}

async function openGpu() {
  if (!navigator.gpu) throw new Refusal(isSecureContext ? "no-webgpu" : "insecure", "");
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Refusal("no-adapter", "");
  // With no limits asked for, the device has those that every browser promises.
  return { adapter, device: await adapter.requestDevice(), pipelines: new Map() };
}

/** The page's one device, opened again if it was lost. */
function gpu() {
  const name = Symbol.for("gpucourse.webgpu");
  if (!globalThis[name]) {
    const forget = () => delete globalThis[name];
    (globalThis[name] = openGpu()).then(({ device }) => device.lost).then(forget, forget);
  }
  return globalThis[name];
}

/** WebGPU reports a bad call later, not by throwing. Do `work`, and throw what it reports. */
async function checked(device, work) {
  const scopes = ["out-of-memory", "validation"];
  scopes.forEach((scope) => device.pushErrorScope(scope));
  let result, reports;
  try {
    result = work();
  } finally {
    reports = Promise.all(scopes.map(() => device.popErrorScope()));
  }
  const error = (await reports).find(Boolean);
  if (error) throw new Refusal("call", error.message);
  return result;
}

const LAYOUTS = {
  uniform: { buffer: { type: "uniform" } },
  read: { buffer: { type: "read-only-storage" } },
  read_write: { buffer: { type: "storage" } },
  texture: { storageTexture: { access: "write-only", format: "rgba8unorm" } },
};
const KEPT_PIPELINES = 32;

async function build(device, { code, bindings }) {
  device.pushErrorScope("validation"); // keeps the compiler's log out of the console
  const module = device.createShaderModule({ code });
  device.popErrorScope();
  const { messages } = await module.getCompilationInfo();
  const error = messages.find(({ type }) => type === "error");
  if (error) {
    const log = messages.map((m) => `${m.lineNum}:${m.linePos} ${m.type}: ${m.message}`).join("\n");
    throw new Refusal("compile", error.message, { line: error.lineNum, column: error.linePos, log });
  }
  try {
    const entries = bindings.map(({ binding, kind }) => (
      { binding, visibility: GPUShaderStage.COMPUTE, ...LAYOUTS[kind] }
    ));
    const layout = await checked(device, () => (
      device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] })
    ));
    return await device.createComputePipelineAsync({ layout, compute: { module } });
  } catch ({ message }) {
    throw new Refusal("compile", message, { log: message });
  }
}

async function pipelineOf(shader) {
  const { device, pipelines } = await gpu();
  if (!pipelines.has(shader.code)) {
    const pipeline = await build(device, shader);
    if (pipelines.size >= KEPT_PIPELINES) pipelines.delete(pipelines.keys().next().value);
    pipelines.set(shader.code, pipeline);
  }
  return pipelines.get(shader.code);
}

/** Call `work(make)`, where `make(object)` has the object destroyed afterwards. */
async function withObjects(work) {
  const made = [];
  try {
    return await work((object) => (made.push(object), object));
  } finally {
    made.forEach((object) => object.destroy());
  }
}

function upload(device, bytes, usage) {
  const buffer = device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

function staging(device, size) {
  return device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
}

async function download(buffer) {
  await buffer.mapAsync(GPUMapMode.READ);
  return buffer.getMappedRange().slice(0);
}

/** An encoder that holds one dispatch. */
function encodeDispatch(device, pipeline, entries, groups) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(...groups);
  pass.end();
  return encoder;
}

/** Dispatch over `contents`, one for each binding. Resolves to the bytes of the writable ones. */
async function dispatch(shader, groups, contents) {
  const { device } = await gpu();
  const pipeline = await pipelineOf(shader);
  const { UNIFORM, STORAGE, COPY_SRC } = GPUBufferUsage;
  return withObjects(async (make) => {
    const copies = await checked(device, () => {
      const bound = shader.bindings.map(({ binding, kind }, i) => {
        const usage = kind === "uniform" ? UNIFORM : STORAGE | COPY_SRC;
        return { binding, kind, buffer: make(upload(device, contents[i], usage)) };
      });
      const entries = bound.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
      const encoder = encodeDispatch(device, pipeline, entries, groups);
      const copies = bound.filter(({ kind }) => kind === "read_write").map(({ buffer }) => {
        const copy = make(staging(device, buffer.size));
        encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
        return copy;
      });
      device.queue.submit([encoder.finish()]);
      return copies;
    });
    return Promise.all(copies.map(download));
  });
}

function packUniform(fields, values) {
  const bytes = new DataView(new ArrayBuffer(16 + 8 * fields.length));
  for (const { name, type, offset } of fields) {
    const set = { i32: "setInt32", u32: "setUint32" }[type] ?? "setFloat32";
    [values[name]].flat().forEach((value, i) => bytes[set](offset + 4 * i, value, true));
  }
  return bytes;
}

/** Let a shader fill a texture, and resolve to it as ImageData.
 *
 * Reading back costs a copy, but works wherever compute does. Presenting a WebGPU canvas does not.
 */
async function drawFrame(painter, [width, height], values) {
  const { device } = await gpu();
  const pipeline = await pipelineOf(painter);
  const bytesPerRow = Math.ceil(width / 64) * 256; // a copied row is a multiple of 256 bytes
  return withObjects(async (make) => {
    const copy = await checked(device, () => {
      const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
      const size = [width, height];
      const texture = make(device.createTexture({ size, format: "rgba8unorm", usage }));
      const buffer = make(upload(device, packUniform(painter.fields, values), GPUBufferUsage.UNIFORM));
      const entries = painter.bindings.map(({ binding, kind }) => (
        { binding, resource: kind === "texture" ? texture.createView() : { buffer } }
      ));
      const groups = size.map((side, axis) => Math.ceil(side / painter.group[axis]));
      const encoder = encodeDispatch(device, pipeline, entries, groups);
      const copy = make(staging(device, bytesPerRow * height));
      encoder.copyTextureToBuffer({ texture }, { buffer: copy, bytesPerRow }, size);
      device.queue.submit([encoder.finish()]);
      return copy;
    });
    const padded = new Uint8Array(await download(copy));
    const image = new ImageData(width, height);
    for (let row = 0; row < height; row++) {
      const start = row * bytesPerRow;
      image.data.set(padded.subarray(start, start + 4 * width), 4 * width * row);
    }
    for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = 255;
    return image;
  });
}
