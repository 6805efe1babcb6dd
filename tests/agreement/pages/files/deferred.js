steps.push(`deferred, ${document.readyState}`);
