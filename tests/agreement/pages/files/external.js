steps.push(`external, seeing ${document.querySelectorAll("p").length}`);
