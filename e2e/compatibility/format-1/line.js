result = item.price * item.qty;
