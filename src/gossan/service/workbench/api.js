// The HTTP API. A refusal is thrown, with its `message` and `field`.

export async function call(method, path, body) {
  const plain = body === undefined || body instanceof FormData;
  const headers = plain ? {} : { "Content-Type": "application/json" };
  const answer = await fetch(`/api${path}`, { method, headers, body: plain ? body : JSON.stringify(body) });
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({ error: { message: answer.statusText } }));
  throw Object.assign(new Error(), error);
}

export const get = async (path) => (await call("GET", path)).json();
export const post = async (path, body) => (await call("POST", path, body)).json();

export function upload(files, name) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  if (name) form.append("name", name);
  return post("/datasets", form);
}

export const checkDataset = (id, file) => get(`/datasets/${id}/findings?${new URLSearchParams(file ? { file } : {})}`);

/** Saves a job's edits, one request at a time so that the last is the one that stays. */
export function editSaver(id) {
  let [underWay, latest] = [false, null];
  return async (edits) => {
    latest = edits;
    if (underWay) return;
    underWay = true;
    try {
      while (latest) {
        const sent = call("PUT", `/jobs/${id}/edits`, latest);
        latest = null;
        await sent;
      }
    } finally {
      underWay = false;
    }
  };
}
