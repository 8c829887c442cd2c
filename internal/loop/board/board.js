// Asks for the page again every second, and swaps it in when it has changed.
let shown = "";

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(response.statusText);
  const html = await response.text();
  if (html === shown) return;
  shown = html;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const { id } of document.querySelectorAll("details[open]")) {
    fresh.getElementById(id)?.setAttribute("open", "");
  }
  document.querySelector("main").replaceWith(fresh.querySelector("main"));
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  if (document.hidden) continue;
  const live = await refresh().then(() => true, () => false);
  const light = document.getElementById("light");
  light.className = live ? "badge pass" : "badge fail";
  light.textContent = live ? "live" : "not connected";
}
