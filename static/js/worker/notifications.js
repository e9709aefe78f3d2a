// The part of the service worker that shows push messages. games/push/messages.py writes them.

// Every message is shown, even over an open page: browsers end a subscription that stays silent.
addEventListener("push", (event) => {
  const { title, url, ...options } = event.data.json();
  event.waitUntil(registration.showNotification(title, { ...options, renotify: true, data: { url } }));
});

// A window that shows another page is left alone: it may hold a match in play.
addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { href } = new URL(event.notification.data.url, location.origin);
  const focusOrOpen = (windows) => windows.find(({ url }) => url === href)?.focus() ?? clients.openWindow(href);
  event.waitUntil(clients.matchAll({ type: "window", includeUncontrolled: true }).then(focusOrOpen));
});
