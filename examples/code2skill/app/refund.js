// The support desk's refund page.
const API = "https://shop.example/api";
const field = (id) => document.getElementById(id);
const call = async (path, options) => (await fetch(API + path, options)).json();

export async function refund() {
  const path = `/orders/${encodeURIComponent(field("order").value.trim().toUpperCase())}`;
  const order = await call(path);
  if (order.error) return alert(order.error);
  if (order.refundable === 0) return alert("Nothing is left to refund.");

  const dollars = Number(field("dollars").value || order.refundable / 100);
  if (!confirm(`Refund $${dollars.toFixed(2)} of ${order.id} to ${order.customer}? This cannot be undone.`)) return;

  const queued = await call(`${path}/refunds`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ amt: Math.round(dollars * 100), src: "desk" }),
  });
  if (queued.error) return alert(queued.error);
  alert((await call(`/refunds/${encodeURIComponent(queued.id)}`)).state);
}
