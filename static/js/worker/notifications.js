// The part of the service worker that shows push messages. games/push/messages.py writes them.

// Show every push message, even if the site is open: browsers cancel subscriptions that show no notification.
addEventListener("push", (event) => {
  const { title, url, ...options } = event.data.json();
  event.waitUntil(registration.showNotification(title, { ...options, renotify: true, data: { url } }));
});

// Focus a window that is already at the URL, or open a new one. Other windows may have a match in progress.
addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { href } = new URL(event.notification.data.url, location.origin);
  const focusOrOpen = (windows) => windows.find(({ url }) => url === href)?.focus() ?? clients.openWindow(href);
  event.waitUntil(clients.matchAll({ type: "window", includeUncontrolled: true }).then(focusOrOpen));
});

// A push service can end a subscription, or move it to another endpoint, while no page is open.
addEventListener("pushsubscriptionchange", (event) => {
  const subscribeAgain = async () => {
    const answer = await fetch("/inbox/push/renewal/");
    if (answer.status !== 200) return; // Notifications have been turned off in this browser.
    const { key, url, csrfToken } = await answer.json();
    const options = { userVisibleOnly: true, applicationServerKey: key };
    const { endpoint, keys } = (event.newSubscription ?? (await registration.pushManager.subscribe(options))).toJSON();
    const body = new URLSearchParams({ endpoint, ...keys });
    await fetch(url, { method: "POST", headers: { "X-CSRFToken": csrfToken }, body });
  };
  event.waitUntil(subscribeAgain());
});
