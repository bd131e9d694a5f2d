// Puts times into the visitor's time zone. Without this script they stay in the server's, and the page names that zone.
"use strict";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

function showLocalTimes() {
  const twoDigits = (number) => String(number).padStart(2, "0");
  for (const element of document.querySelectorAll("time[data-local]")) {
    const time = new Date(element.dateTime);
    const parts = { year: time.getFullYear(), month: time.getMonth() + 1, day: time.getDate() };
    const date = document.documentElement.dataset.date.replace(/\{(\w+)\}/g, (_, name) => twoDigits(parts[name]));
    element.textContent = `${date} ${twoDigits(time.getHours())}:${twoDigits(time.getMinutes())}`;
  }
  for (const label of document.querySelectorAll("[data-local-zone]")) label.textContent = zone;
}

// Another zone has other days too, so the server draws the whole week again.
async function showLocalWeek() {
  const week = document.getElementById("week");
  const isChosen = new URLSearchParams(location.search).has("zone");
  if (!week || !zone || isChosen || week.dataset.zone === zone) return;
  const answer = await fetch(`/events?${new URLSearchParams({ zone })}`);
  const local = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("week");
  if (local) week.replaceWith(local);
}

if (zone) showLocalTimes();
showLocalWeek();
