// The server does a task once however often it is sent. But the browser drops the first answer when a second is asked
// for, and with it the new cookie of a sign-in or a changed password. So a double click is sent as one.
const PATIENCE = 3000;
let last = { pressed: undefined, at: 0 };

document.addEventListener("submit", (event) => {
  // A form that only fetches stays on the page, and its other buttons are other exports.
  const pressed = event.target.method === "post" ? event.target : event.submitter;
  if (pressed === last.pressed && event.timeStamp - last.at < PATIENCE) event.preventDefault();
  else last = { pressed, at: event.timeStamp };
});

// Unfold listens to every file box as if it were its own widget, and throws when it is not.
document.addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), true);
