addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

const dots = document.getElementById("dots");

async function follow() {
  if (!document.hidden) {
    // A session that has ended is sent to the sign-in page, which is no picture.
    const answer = await fetch(`/map/dots${location.search}`, { redirect: "error" }).catch(() => null);
    const drawn = answer?.ok ? await answer.text().catch(() => null) : null;
    document.getElementById("stale").hidden = drawn !== null;
    if (drawn !== null) dots.innerHTML = drawn;
  }
  setTimeout(follow, 1000);
}

if (dots) setTimeout(follow, 1000);
